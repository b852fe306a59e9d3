#include "server/workshop/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "server/base/failure.hpp"
#include "server/base/spelling.hpp"
#include "server/config/config.hpp"
#include "server/content/pieces/piece_json.hpp"
#include "server/hosting/player_art.hpp"
#include "server/storage/reports.hpp"
#include "server/workshop/paint.hpp"
#include "server/workshop/track_svg.hpp"

namespace pitwall::cli {
namespace {

/// Each names its place as the file does.
Warnings design_warnings(const TrackSpec& track, const std::string& file, ContentKind kind) {
  Warnings warnings = track_warnings(track);
  std::ranges::move(paint_warnings(track), std::back_inserter(warnings));
  if (warnings.empty() || track.lanes.empty()) return warnings;
  const PieceNames pieces = PieceNames::load(file, kind);
  for (Error& warning : warnings) warning = pieces.rename(warning);
  return warnings;
}

}  // namespace

Findings::Findings(std::string file, const DriveOrder& order)
    : file_(std::move(file)), order_(order) {
  if (lower_case(file_).ends_with(".toml")) {
    kind_ = "config";
    if (const MaybeError error = check_config_file(file_)) error_ = in_file(file_, *error);
  } else if (const auto content = load_any(file_, Limits::race, &warnings_)) {
    std::visit([this](const auto& spec) { examine(spec); }, *content);
  } else {
    error_ = content.error();
  }
  if (order_.starts > 0 && ok() && drives_.empty()) {
    warn_of({{"--drive", "nothing was driven, since this is neither a car nor a track"}});
  }
}

DriveTally Findings::tally() const {
  DriveTally total;
  for (const DriveReport& report : drives_) total += report.tally;
  return total;
}

std::string Findings::svg() const {
  if (!track_) throw Failure(fmt::format("--svg: {} has no track to draw", file_));
  std::vector<Mishap> mishaps;
  for (const DriveReport& report : drives_) {
    for (const MishapSpot& spot : report.spots) mishaps.push_back(spot.first);
  }
  return track_svg(*track_, mishaps);
}

void Findings::print(Console& console) const {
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
    if (rules_) line.add("rules", *rules_);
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

void Findings::warn_of(const std::vector<Error>& warnings, const std::string& parent) {
  for (const Error& warning : warnings) {
    warnings_.push_back(in_file(file_, parent.empty() ? warning : warning.within(parent)));
  }
}

void Findings::drive(const TrackSpec& track, const CarSpec& car) {
  if (order_.starts == 0 || error_) return;
  if (auto report = DriveReport::run(track, car, order_.starts, order_.rules)) {
    drives_.push_back(*std::move(report));
  } else {
    error_ = in_file(file_, {"", fmt::format("{} cannot start on {}: {}", car.name, track.name,
                                             report.error().message())});
  }
}

void Findings::examine(const CarSpec& car) {
  kind_ = kind_name(ContentKind::car);
  if (const MaybeError error = check_race_limits(car, order_.rules)) {
    error_ = in_file(file_, *error);
    return;
  }
  warn_of(car_warnings(car));
  if (MaybeError refusal = check_player_art(car)) {
    refusal->cause += "; a server takes this car only from its content folder";
    warn_of({*refusal});
  }
  const CarMeasures measures = *measure_car(car);
  const Vec3 size_mm = (measures.upper - measures.lower) * 1000;
  figures_ = fmt::format(" of {:.0f} g, {:.0f} mm long, {:.0f} wide and {:.0f} high",
                         measures.mass * 1000, size_mm.z, size_mm.x, size_mm.y);
  cost_ = CostReport::of(car);
  if (order_.starts == 0) return;
  if (!order_.has_default_cars) {
    warn_of({{"--car", "goes with a track, so this car was driven on the built-in tracks"}});
  }
  const bool is_real = std::ranges::any_of(
      car.parts, [](const PartSpec& part) { return part.electric.has_value(); });
  for (const std::string& name :
       is_real ? std::vector<std::string>{"circuit"} : game_track_names()) {
    drive(or_fail(load_track(name)), car);
  }
}

void Findings::examine(const TrackSpec& track) {
  kind_ = kind_name(ContentKind::track);
  const TrackMeasures measures = *measure_track(track);
  figures_ =
      fmt::format(" of {:.1f} m, with {} checkpoints", measures.length, measures.checkpoints);
  // Only building the track shows a fault in its bodies and joints.
  if (const auto lab = Lab::create({.track = track}); !lab) {
    error_ = in_file(file_, error_below("track", lab.error()).value_or(lab.error()));
    return;
  }
  warn_of(design_warnings(track, file_, ContentKind::track));
  const Rules grid_rules{.grid = order_.rules.grid, .cars_touch = order_.rules.cars_touch};
  const bool has_lanes = !track.lanes.empty();
  const std::vector<CarSpec> full_grid(has_lanes ? track.lanes.size() : 8,
                                       or_fail(load_car(has_lanes ? lane_car_name : "control")));
  if (const auto race = Race::create({.track = track, .cars = full_grid, .rules = grid_rules});
      !race) {
    warn_of({{"", "a full grid of built-in cars cannot start: " + race.error().message()}});
  }
  track_ = track;
  cost_ = CostReport::of(track);
  if (has_lanes && order_.has_default_cars) return drive(track, full_grid.front());
  for (const CarSpec& car : order_.cars) drive(track, car);
}

void Findings::examine(const SceneSpec& scene) {
  kind_ = kind_name(ContentKind::scene);
  std::set<std::string> seen;
  for (const CarPlacement& placement : scene.world.cars) {
    for (const Error& warning : car_warnings(placement.car)) {
      if (!seen.insert(warning.message()).second) continue;
      warn_of({warning}, "cars[" + placement.name + "].car");
    }
  }
  track_ = scene.track;
  figures_ = fmt::format(" of {} frames", scene.frames);
  if (const auto lab = Lab::create(scene); !lab) {
    error_ = in_file(file_, lab.error());
  } else if (scene.track) {
    warn_of(design_warnings(*scene.track, file_, ContentKind::scene), "track");
  }
}

void Findings::examine(const Rules& rules) {
  kind_ = kind_name(ContentKind::rules);
  const ContentRef baked = bake_rules(rules).ref();
  rules_ = rules_json(rules, baked);
  figures_ = fmt::format(" file, \"{}\", with sha256 {}", rules.name, to_hex(baked.id));
  std::vector<CarSpec> legal;
  for (const std::string& name : game_car_names()) {
    const CarSpec car = or_fail(load_car(name));
    if (const MaybeError error = check_race_limits(car, rules)) {
      warn_of({{"", fmt::format("the built-in car {} may not race: {}", name, error->message())}});
    } else {
      legal.push_back(car);
    }
  }
  if (legal.empty()) return;
  std::size_t seats = rules.teams.empty() ? max_race_seats : 0;
  for (const Team& team : rules.teams) seats += team.seats.size();
  const RaceSetup full{.track = or_fail(load_track("oval")),
                       .cars = std::vector(seats, legal.front()),
                       .rules = rules};
  if (const auto race = Race::create(full); !race) {
    warn_of({{"", "a full grid cannot start on oval: " + race.error().message()}});
  }
}

}  // namespace pitwall::cli
