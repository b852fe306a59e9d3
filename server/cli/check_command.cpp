#include <set>

#include <fmt/core.h>

#include "server/base/files.hpp"
#include "server/base/spelling.hpp"
#include "server/cli/command.hpp"
#include "server/config/config.hpp"
#include "server/content/content.hpp"
#include "server/workshop/cost_report.hpp"
#include "server/workshop/drive_report.hpp"
#include "server/workshop/track_svg.hpp"

namespace pitwall::cli {
namespace {

struct DriveOrder {
  std::uint32_t starts = 0;   ///< 0 for no test drives.
  std::vector<CarSpec> cars;  ///< That try a track.
};

/// What checking one file found. Each error's message starts with the file's name.
class Findings {
 public:
  Findings(std::string file, const DriveOrder& order) : file_(std::move(file)), order_(order) {
    if (lower_case(file_).ends_with(".toml")) {
      kind_ = "config";
      if (const MaybeError error = check_config_file(file_)) error_ = in_this_file(*error);
    } else if (const auto content = load_any(file_, Limits::race, &warnings_)) {
      std::visit([this](const auto& spec) { examine(spec); }, *content);
    } else {
      error_ = content.error();
    }
  }

  [[nodiscard]] bool ok() const { return !error_; }

  [[nodiscard]] DriveTally tally() const {
    DriveTally total;
    for (const DriveReport& report : drives_) total += report.tally;
    return total;
  }

  [[nodiscard]] std::string svg() const {
    if (!track_) throw Failure(fmt::format("--svg: {} has no track to draw", file_));
    std::vector<Mishap> mishaps;
    for (const DriveReport& report : drives_) {
      for (const DriveReport::Spot& spot : report.spots) mishaps.push_back(spot.first);
    }
    return track_svg(*track_, mishaps);
  }

  void print(Console& console) const {
    JsonArray warnings;
    for (const Error& warning : warnings_) {
      warnings.add(warning.message());
      console.say("warning: " + warning.message());
    }
    JsonObject line;
    line.add("file", file_).add("kind", kind_).add("ok", ok()).add("warnings", warnings);
    if (error_) {
      console.note("error: " + error_->message());
      if (console.json()) console.emit(line.add("error", error_->message()));
    } else {
      JsonArray drives;
      std::string text = fmt::format("{}: a valid {}{}", file_, *kind_, figures_);
      if (cost_) {
        line.add("cost", cost_->json());
        text += '\n' + cost_->text();
      }
      for (const DriveReport& report : drives_) {
        drives.add(report.json());
        text += '\n' + report.text();
      }
      if (order_.starts > 0) line.add("drives", drives);
      console.report(line, text);
    }
  }

 private:
  [[nodiscard]] Error in_this_file(const Error& error) const {
    return {error.field.empty() ? file_ : file_ + ": " + error.field, error.cause};
  }

  void warn_of(const std::vector<Error>& warnings, const std::string& parent = {}) {
    for (const Error& warning : warnings) {
      warnings_.push_back(in_this_file(parent.empty() ? warning : warning.within(parent)));
    }
  }

  void drive(const TrackSpec& track, const CarSpec& car) {
    if (order_.starts == 0 || error_) return;
    if (auto report = DriveReport::run(track, car, order_.starts)) {
      drives_.push_back(*std::move(report));
    } else {
      error_ = in_this_file({"", fmt::format("{} cannot start on {}: {}", car.name, track.name,
                                             report.error().message())});
    }
  }

  void examine(const CarSpec& car) {
    kind_ = kind_name(ContentKind::car);
    warn_of(car_warnings(car));
    const CarMeasures measures = *measure_car(car);
    const Vec3 size_mm = (measures.upper - measures.lower) * 1000;
    figures_ = fmt::format(" of {:.0f} g, {:.0f} mm long, {:.0f} wide and {:.0f} high",
                           measures.mass * 1000, size_mm.z, size_mm.x, size_mm.y);
    cost_ = CostReport::of(car);
    if (order_.starts == 0) return;
    for (const std::string& name : builtin_names(ContentKind::track)) {
      drive(or_fail(load_track(name)), car);
    }
  }

  void examine(const TrackSpec& track) {
    kind_ = kind_name(ContentKind::track);
    warn_of(track_warnings(track));
    const TrackMeasures measures = *measure_track(track);
    figures_ =
        fmt::format(" of {:.1f} m, with {} checkpoints", measures.length, measures.checkpoints);
    // Only building the track shows a fault in its bodies and joints.
    if (const auto lab = Lab::create({.track = track}); !lab) {
      error_ = in_this_file(error_below("track", lab.error()).value_or(lab.error()));
      return;
    }
    const std::vector<CarSpec> full_grid(8, or_fail(load_car("control")));
    if (const auto race = Race::create({.track = track, .cars = full_grid}); !race) {
      warn_of({{"", "a full grid of built-in cars cannot start: " + race.error().message()}});
    }
    track_ = track;
    cost_ = CostReport::of(track);
    for (const CarSpec& car : order_.cars) drive(track, car);
  }

  void examine(const SceneSpec& scene) {
    kind_ = kind_name(ContentKind::scene);
    std::set<std::string> seen;
    for (const CarPlacement& placement : scene.world.cars) {
      for (const Error& warning : car_warnings(placement.car)) {
        if (!seen.insert(warning.message()).second) continue;
        warn_of({warning}, "cars[" + placement.name + "].car");
      }
    }
    if (scene.track) warn_of(track_warnings(*scene.track), "track");
    track_ = scene.track;
    figures_ = fmt::format(" of {} frames", scene.frames);
    if (const auto lab = Lab::create(scene); !lab) error_ = in_this_file(lab.error());
  }

  std::string file_;
  const DriveOrder& order_;
  std::optional<std::string_view> kind_;
  std::string figures_;
  Warnings warnings_;
  MaybeError error_;
  std::optional<TrackSpec> track_;
  std::optional<CostReport> cost_;
  std::vector<DriveReport> drives_;
};

class CheckCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Validate cars, tracks, scenes and config, and warn of designs that race badly";
  }

  void declare(Flags& flags) override {
    flags.list("files", "FILE", files_, "Files or built-in names; config ends in .toml").required();
    flags.text("--svg", "FILE", svg_, "Draw the track from above, with any mishaps of --drive");
    flags.toggle("--drive", drive_,
                 "Drive the built-in cars on a track, or a car on the built-in tracks");
    flags.list("--car", "CAR", cars_, "With --drive: drive this car on a track instead");
    flags.number("--starts", starts_, 1, 1000, "With --drive: seeded starts for each car [3]");
  }

  Exit run(Console& console) override {
    if (svg_ && files_.size() != 1) throw Failure("--svg: draws one track, so give one file");
    if (svg_ && !lower_case(*svg_).ends_with(".svg") && std::filesystem::is_regular_file(*svg_)) {
      throw Failure(fmt::format("--svg: will not overwrite {}, which is not an SVG file", *svg_));
    }
    const DriveOrder order = drive_order();
    bool all_ok = true;
    DriveTally tally;
    for (const std::string& file : files_) {
      const Findings findings(file, order);
      findings.print(console);
      if (svg_ && findings.ok()) or_fail(write_file(*svg_, findings.svg()));
      all_ok = all_ok && findings.ok();
      tally += findings.tally();
    }
    if (tally.starts > 0) console.say("In all: " + tally.text());
    if (!all_ok) return Exit::unusable;
    return tally.finishes == tally.starts ? Exit::done : Exit::refused;
  }

 private:
  [[nodiscard]] DriveOrder drive_order() const {
    if (!drive_ && (starts_ || !cars_.empty())) throw Failure("--car and --starts need --drive");
    if (!drive_) return {};
    DriveOrder order{starts_.value_or(3)};
    for (const std::string& name : cars_.empty() ? builtin_names(ContentKind::car) : cars_) {
      order.cars.push_back(or_fail(load_car(name)));
    }
    return order;
  }

  std::vector<std::string> files_;
  std::optional<std::string> svg_;
  bool drive_ = false;
  std::vector<std::string> cars_;
  std::optional<std::uint32_t> starts_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace pitwall::cli
