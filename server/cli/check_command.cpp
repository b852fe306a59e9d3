#include <set>

#include <fmt/core.h>

#include "server/cli/command.hpp"
#include "server/content/content.hpp"
#include "server/content/spelling.hpp"
#include "server/ops/config.hpp"

namespace pitwall::cli {
namespace {

/// What checking one file found. Each error's message starts with the file's name.
class Findings {
 public:
  explicit Findings(std::string file) : file_(std::move(file)) {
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
      console.report(line, fmt::format("{}: a valid {}{}", file_, *kind_, figures_));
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

  void examine(const CarSpec& car) {
    kind_ = kind_name(ContentKind::car);
    warn_of(car_warnings(car));
    const CarMeasures measures = *measure_car(car);
    const Vec3 size_mm = (measures.upper - measures.lower) * 1000;
    figures_ = fmt::format(" of {:.0f} g, {:.0f} mm long, {:.0f} wide and {:.0f} high",
                           measures.mass * 1000, size_mm.z, size_mm.x, size_mm.y);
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
    figures_ = fmt::format(" of {} frames", scene.frames);
    if (const auto lab = Lab::create(scene); !lab) error_ = in_this_file(lab.error());
  }

  std::string file_;
  std::optional<std::string_view> kind_;
  std::string figures_;
  Warnings warnings_;
  MaybeError error_;
};

class CheckCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Validate cars, tracks, scenes and config, and warn of designs that race badly";
  }

  void declare(Flags& flags) override {
    flags.list("files", "FILE", files_, "Files or built-in names; config ends in .toml").required();
  }

  Exit run(Console& console) override {
    Exit status = Exit::done;
    for (const std::string& file : files_) {
      const Findings findings(file);
      findings.print(console);
      if (!findings.ok()) status = Exit::unusable;
    }
    return status;
  }

 private:
  std::vector<std::string> files_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace pitwall::cli
