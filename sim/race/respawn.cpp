#include "sim/race/respawn.hpp"

#include <algorithm>
#include <array>

#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

using Stage = RespawnSearch::Stage;

constexpr double probe_step = 0.1;
constexpr double station_step = 0.25;
constexpr double run_up = race_constant("RESPAWN_RUN_UP");
/// How far back from a mishap a gap can have been its cause.
constexpr double gap_reach = 4;
/// How far past a mishap, or past a gap, the lane must be clear.
constexpr double run_out = 0.5;
constexpr std::uint32_t probe_work = 16;

/// Across the road's free width. Each respawn starts with another of the first four, so that a car
/// does not meet the same obstacle for ever.
constexpr std::array<double, RespawnSearch::last_lane> respawn_lanes{0.6, -0.2, 0.2, -0.6,
                                                                     0.9, -0.9, 0.0};

double distance_to_path(Vec3 place, Vec3 from, Vec3 path) {
  const double share = dot(place - from, path) / std::max(dot(path, path), 1e-12);
  return length(from + path * std::clamp(share, 0.0, 1.0) - place);
}

}  // namespace

bool Traffic::leaves_room(Vec3 place, double radius) const {
  if (!course_.rules.cars_touch) return true;
  for (std::size_t other = 0; other < racers_.size(); ++other) {
    if (!racers_[other].on_course()) continue;
    const Vec3 path = world_.car(other).velocity * race_constant("RESPAWN_LOOK_AHEAD_S");
    if (distance_to_path(place, racers_[other].progress.place, path) <
        radius + course_.cars[other].radius() + race_constant("RESPAWN_GAP")) {
      return false;
    }
  }
  return true;
}

std::optional<Placement> RespawnFinder::find() {
  const std::uint64_t work_limit = clearance_.work() + race_count("RESPAWN_SEARCH_WORK");
  while (clearance_.work() < work_limit) {
    clearance_.add_work(probe_work);
    if (search_.stage == Stage::find_gap) {
      look_for_gap();
    } else if (const std::optional<Station> at = station()) {
      const std::uint32_t before = search_.station;
      if (auto placement = probe(*at)) return placement;
      // A car waits for the designer's place to come free: each station is one more frame.
      if (search_.stage == Stage::declared && search_.station != before) break;
    } else if (search_.stage == Stage::loose_road) {
      begin(Stage::declared);
      break;
    } else {
      begin(static_cast<Stage>(static_cast<int>(search_.stage) + 1));
    }
  }
  return std::nullopt;
}

void RespawnFinder::begin(Stage stage) {
  search_ = {.stage = stage, .gap = search_.gap, .has_gap = search_.has_gap};
}

/// A car is lifted over a gap only once it has had a fair try at it.
void RespawnFinder::look_for_gap() {
  const double mishap = racer_.progress.distance;
  const bool has_tried = racer_.failures > 1 || mishap - racer_.put_down_at >= 2 * run_up;
  const double distance = mishap + probe_step - probe_step * search_.station;
  if (!has_tried || distance < std::max(mishap - gap_reach, racer_.put_down_at)) {
    begin(Stage::declared);
  } else if (clearance_.has_road(road_at(route_, racer_.progress.way, distance))) {
    ++search_.station;
  } else {
    search_ = {.stage = Stage::declared, .gap = distance, .has_gap = true};
  }
}

bool RespawnFinder::fell_short() const {
  return search_.has_gap &&
         std::min(racer_.driven, racer_.progress.distance) <= search_.gap + run_out;
}

/// Never over the line: every lap is ended by driving. Nor over whatever stopped a car that had
/// cleared the gap.
double RespawnFinder::furthest_skip() const {
  const std::uint32_t lap = racer_.progress.checkpoint / checkpoints_.per_lap();
  return std::min(racer_.driven + (fell_short() ? race_constant("RESPAWN_MAX_SKIP") : 0),
                  (lap + 1) * route_.length() - race_constant("GRID_SETBACK"));
}

std::optional<RespawnFinder::Station> RespawnFinder::declared() const {
  if (search_.station >= race_count("RESPAWN_WAIT_FRAMES")) return std::nullopt;
  const double lap = route_.length();
  const std::uint32_t way = racer_.progress.way;
  const double this_lap = lap * std::floor(racer_.driven / lap);
  std::optional<RoadPlace> found;
  for (const double line : {this_lap - lap, this_lap}) {
    clearance_.add_work(course_.places.respawns.size() / 8);
    for (RoadPlace place : course_.places.respawns) {
      // Only on the road that the car took.
      if (place.way != way_at(route_, line == this_lap ? way : 0, place.distance).way) continue;
      place.distance += line;
      if (fell_short() && place.distance > search_.gap && place.distance <= furthest_skip()) {
        return Station{.spot = place, .must_be_level = false, .is_set = true};
      }
      if (place.distance >= course_.rearmost && place.distance <= racer_.driven) found = place;
    }
  }
  if (!found) return std::nullopt;
  return Station{.spot = *found, .must_be_level = false, .is_set = true};
}

/// One of so many stations, going back from the last checkpoint. A car that keeps failing at the
/// same place starts further back, for a longer run-up.
std::optional<RespawnFinder::Station> RespawnFinder::behind(std::uint32_t stations) const {
  const double checkpoint = checkpoints_.last_passed(racer_.progress);
  const std::uint32_t run_ups = (racer_.failures - 1) % (race_count("RESPAWN_MAX_RUN_UPS") + 1);
  const double first =
      std::min(checkpoint + race_constant("GRID_SETBACK"), racer_.driven) - run_up * run_ups;
  const double distance = first - station_step * search_.station;
  if (search_.station >= stations ||
      (search_.station > 0 && distance + station_step <= course_.rearmost)) {
    return std::nullopt;
  }
  return Station{{racer_.progress.way, std::max(distance, course_.rearmost)}};
}

std::optional<RespawnFinder::Station> RespawnFinder::station() const {
  std::optional<Station> at;
  switch (search_.stage) {
    case Stage::find_gap:
      break;
    case Stage::declared:
      return declared();
    case Stage::past_gap: {
      const double distance = search_.gap + probe_step * (search_.station + 1.0);
      if (search_.has_gap && distance <= furthest_skip())
        at = {{racer_.progress.way, distance}, run_out};
      break;
    }
    case Stage::clear_lane:
      at = behind(4);
      if (at)
        at->run = std::clamp(racer_.progress.distance - at->spot.distance, run_out, 1.5 * run_up) +
                  run_out;
      break;
    case Stage::run_up:
      at = behind(40);
      if (at && at->spot.distance > course_.rearmost) at->run = run_up;
      break;
    case Stage::level:
    case Stage::anywhere:
    case Stage::loose_road:
      at = behind(128);
      if (at) at->must_be_level = search_.stage == Stage::level;
      break;
    case Stage::grid:
      if (search_.station > 0) break;
      at = {.spot = course_.start(slot_, 0).spot, .must_be_level = false, .is_set = true};
      break;
  }
  if (at && !route_.closed()) {
    at->run = std::min(at->run, route_.length() - at->spot.distance - run_out);
  }
  return at;
}

void RespawnFinder::next_lane() {
  search_.probe = 0;
  if (++search_.lane <= respawn_lanes.size()) return;
  search_.lane = 0;
  ++search_.station;
}

std::optional<Placement> RespawnFinder::stand(const Station& station, double ahead) {
  if (search_.lane == 0 && !station.is_set) return std::nullopt;
  RoadPlace spot = station.spot;
  spot.distance += ahead;
  const Section road = road_at(route_, spot.way, spot.distance);
  const double least_level = cosine(radians(race_constant("RESPAWN_MAX_TILT_DEG")));
  if (station.must_be_level && dot(road.up, course_.sky) < least_level) return std::nullopt;

  const CarBox& car = course_.cars[slot_];
  if (search_.lane > 0) {
    const std::uint32_t lane = search_.lane - 1;
    spot.aside = respawn_lanes[lane < 4 ? (lane + racer_.respawns) % 4 : lane] * car.room_on(road);
  }
  const auto ground =
      search_.stage == Stage::loose_road ? Clearance::Ground::any : Clearance::Ground::fixed;
  const auto pose = clearance_.settle(slot_, stand_on_road(road, spot.aside, 0, car), road, ground);
  return pose ? std::optional(Placement{spot, *pose}) : std::nullopt;
}

bool RespawnFinder::is_free(const Pose& pose) {
  const CarBox& car = course_.cars[slot_];
  // No car could keep its distance from the body that it stands on.
  const bool on_loose = search_.stage == Stage::loose_road;
  return traffic_.leaves_room(pose * car.middle, car.radius()) &&
         clearance_.is_clear_of_moving(slot_, pose, on_loose ? 0 : race_constant("RESPAWN_GAP"),
                                       on_loose ? 0 : race_constant("RESPAWN_LOOK_AHEAD_S")) &&
         !clearance_.is_enclosed(pose * car.middle);
}

bool RespawnFinder::skips_obstacle(const RoadPlace& spot) {
  const double from = std::max(search_.gap, racer_.driven);
  for (int step = 0; spot.distance - probe_step * step > from; ++step) {
    const double end = spot.distance - probe_step * step;
    const double length = std::min(end - from, probe_step) / checkpoints_.scale(racer_.progress);
    if (clearance_.is_lane_blocked(road_at(route_, spot.way, end), spot.aside, length)) return true;
  }
  return false;
}

/// The place itself is probed first, since it is the likeliest to fail, and again last, since
/// things may have moved in the frames between.
std::optional<Placement> RespawnFinder::probe(const Station& station) {
  const double ahead = probe_step * search_.probe;
  const bool is_last = ahead > station.run;
  const bool is_place = search_.probe == 0 || is_last;
  const std::optional<Placement> placement = stand(station, is_place ? 0 : ahead);
  const bool lifts = search_.stage == Stage::past_gap && search_.probe == 0;
  if (!placement || (is_place && !is_free(placement->pose)) ||
      (lifts && skips_obstacle(placement->spot))) {
    next_lane();
    return std::nullopt;
  }
  if (is_last || station.run < probe_step) return placement;
  ++search_.probe;
  return std::nullopt;
}

}  // namespace pitwall
