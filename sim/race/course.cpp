#include "sim/race/course.hpp"

#include <algorithm>

#include "sim/math/bytes.hpp"
#include "sim/math/hash.hpp"
#include "sim/math/number_text.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/race/road.hpp"
#include "sim/race/rule_fields.hpp"
#include "sim/race/track_limits.hpp"

namespace pitwall {
namespace {

std::string seat_field(std::size_t seat) { return "cars[" + std::to_string(seat) + "]"; }

MaybeError check_race_setup(const RaceSetup& setup) {
  const auto outside = [](std::size_t count, std::uint32_t most) {
    return "a race takes 1 to " + std::to_string(most) + ", not " + std::to_string(count);
  };
  if (setup.cars.empty() || setup.cars.size() > race_count("RACE_MAX_SEATS")) {
    return Error{"cars", outside(setup.cars.size(), race_count("RACE_MAX_SEATS"))};
  }
  if (setup.laps == 0 || setup.laps > race_count("RACE_MAX_LAPS")) {
    return Error{"laps", outside(setup.laps, race_count("RACE_MAX_LAPS"))};
  }
  if (setup.rounds == 0 || setup.rounds > race_count("RACE_MAX_ROUNDS")) {
    return Error{"rounds", outside(setup.rounds, race_count("RACE_MAX_ROUNDS"))};
  }
  if (setup.laps > 1 && !setup.track.closed) {
    return Error{"laps", "must be 1, because the track is not closed"};
  }
  if (auto error = check_rules(setup.rules)) return error->within("rules");
  if (auto error = check_grid(setup.grid, setup.cars.size())) return error;
  for (std::size_t seat = 0; seat < setup.cars.size(); ++seat) {
    if (auto error = check_race_limits(setup.cars[seat], setup.rules))
      return error->within(seat_field(seat));
    if (!setup.rules.teams.empty() && !setup.rules.team_of(static_cast<std::uint8_t>(seat))) {
      return Error{"rules.teams", "seat " + std::to_string(seat) + " is in no team"};
    }
  }
  return std::nullopt;
}

/// Cars fill the lanes of one row before those of the next.
std::size_t grid_rows(const Course& course) {
  return (course.cars.size() + course.lanes.size() - 1) / course.lanes.size();
}

double row_distance(const Course& course, std::size_t row) {
  return slot_distance(row, grid_rows(course), course.stagger);
}

double lane_length(const Lane& lane) { return lane.route.length(); }

MaybeError check_grid_length(const Course& course) {
  const std::size_t count = course.cars.size();
  if (const std::size_t places = course.places.grid.size(); places > 0) {
    if (places >= count) return std::nullopt;
    return Error{"track.grid", "has places for " + std::to_string(places) + " cars, not " +
                                   std::to_string(count)};
  }
  const double needed = row_distance(course, 0) + 2 * race_constant("GRID_SETBACK");
  if (lane_length(std::ranges::min(course.lanes, {}, lane_length)) >= needed) return std::nullopt;
  return Error{"track.route", "is too short: a grid of " + std::to_string(count) + " needs " +
                                  number_text(std::floor(needed * 100 + 0.5) / 100) + " m"};
}

Placement start_on_route(const Course& course, std::size_t slot, std::uint32_t round) {
  const std::size_t place = course.grid_place(slot, round);
  const CarBox& car = course.cars[slot];
  if (!course.places.grid.empty()) {
    const RoadPlace& spot = course.places.grid[place];
    return {spot,
            stand_on_road(road_at(course.route, spot.way, spot.distance), spot.aside, 0, car)};
  }
  const Section road =
      course.lane(slot, round).route.at(row_distance(course, place / course.lanes.size()));
  if (course.route.has_lanes()) {
    return stand_in_lane(
        road, course.cars.size() == 1 ? std::optional(course.seed + round) : std::nullopt, car);
  }
  return course.cars.size() == 1 ? stand_alone(road, course.seed + round, car)
                                 : stand_in_column(road, place, course.rules.grid, car);
}

MaybeError place_starts(Course& course) {
  if (auto error = check_grid_length(course)) return error;
  course.starts.clear();

  for (std::uint32_t round = 0; round < course.rounds; ++round) {
    for (std::size_t slot = 0; slot < course.cars.size(); ++slot) {
      const RoadPlace spot = course.starts.emplace_back(start_on_route(course, slot, round)).spot;
      if (road_at(course.lane(slot, round).route, spot.way, spot.distance).width <
          course.cars[slot].size.x) {
        return Error{seat_field(course.seats[slot]), "is wider than the road at the grid"};
      }
    }
  }
  return std::nullopt;
}

bool starts_overlap(const Course& course) {
  for (std::uint32_t round = 0; round < std::min(course.rounds, 2U); ++round) {
    for (std::size_t a = 0; a < course.cars.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (overlap(course.cars[a], course.start(a, round).pose, course.cars[b],
                    course.start(b, round).pose))
          return true;
      }
    }
  }
  return false;
}

/// A grid that is too tight for these cars opens up, so that no legal car can stop a race.
MaybeError lay_out_grid(Course& course) {
  const GridRules& grid = course.rules.grid;
  course.stagger = grid_stagger(course.route, grid_rows(course), grid);
  if (auto error = place_starts(course)) return error;
  if (!course.rules.cars_touch || !course.places.grid.empty() || !starts_overlap(course)) {
    return std::nullopt;
  }
  const std::size_t columns = course.route.has_lanes() || grid.spread == 0 ? 1 : grid.columns;
  if (course.stagger == 0 && grid_rows(course) > columns) {
    return Error{"rules.grid",
                 "puts two cars in one place; raise its stagger, columns or spread, or set "
                 "cars_touch to false"};
  }
  for (const CarBox& car : course.cars) {
    course.stagger = std::max(course.stagger, car.size.z + race_constant("RESPAWN_GAP"));
  }
  return place_starts(course);
}

/// Walls and materials are left out: the world's bodies cover them.
void write_route(ByteWriter& write, std::span<const RoutePoint> points) {
  write(static_cast<std::uint64_t>(points.size()));
  for (const RoutePoint& point : points) {
    write(point.position, point.width, point.bank, point.up.value_or(Vec3{}), point.gap);
    if (point.forward) write(*point.forward);
  }
}

std::uint64_t hash_route(const TrackSpec& track) {
  std::vector<std::uint8_t> bytes;
  ByteWriter write(bytes);
  write(track.closed);
  write_route(write, track.route);
  for (const LaneSpec& lane : track.lanes) write(lane.route, lane.point, lane.ahead);
  for (const std::vector<RoutePoint>& route : track.lane_routes) write_route(write, route);
  return hash_bytes(bytes);
}

std::uint64_t hash_branches(const TrackSpec& track) {
  std::vector<std::uint8_t> bytes;
  ByteWriter write(bytes);
  for (const BranchSpec& branch : track.branches) {
    write(branch.from, branch.to);
    write_route(write, branch.route);
  }
  return hash_bytes(bytes);
}

std::uint64_t hash_places(std::span<const Vec3> places) {
  std::vector<std::uint8_t> bytes;
  ByteWriter write(bytes);
  for (const Vec3 place : places) write(place);
  return hash_bytes(bytes);
}

}  // namespace

MaybeError check_grid(std::span<const std::uint8_t> grid, std::size_t seats) {
  bool whole = grid.size() == seats;
  for (std::size_t seat = 0; whole && seat < seats; ++seat)
    whole = std::ranges::count(grid, seat) == 1;
  if (whole || grid.empty()) return std::nullopt;
  return Error{"grid", "must list each of the seats 0 to " + std::to_string(seats - 1) +
                           " once, from the front slot back"};
}

Result<Course> Course::lay_out(const RaceSetup& setup) {
  if (auto error = check_race_setup(setup)) return *error;
  Result<Route> route = Route::build(setup.track);
  if (!route) return route.error().within("track");

  Result<Places> places = Places::locate(setup.track, *route);
  if (!places) return places.error().within("track");

  const Vec3 sky = normalized(-setup.track.gravity.value_or(Vec3{}));
  std::vector<Lane> lanes;
  for (std::size_t i = 0; i < std::max(setup.track.lanes.size(), std::size_t{1}); ++i) {
    const Route own = route->has_lanes() ? route->lane(setup.track.lanes[i]) : *route;
    lanes.push_back({own, Checkpoints(own, setup.laps, places->checkpoints, sky)});
  }
  Course course{*std::move(route), *std::move(places), std::move(lanes),
                setup.grid.empty() ? draw_grid(setup.cars.size(), setup.seed) : setup.grid};
  for (const std::uint8_t seat : course.seats) {
    course.cars.emplace_back(*measure_car(setup.cars[seat]));
  }
  course.seed = setup.seed;
  course.rounds = setup.rounds;
  course.rules = setup.rules;
  course.sky = sky;
  if (auto error = lay_out_grid(course)) return *error;

  const auto height = [](const Section& section) { return section.centre.y - section.width / 2; };
  course.parking = course.route.sections().front().centre;
  for (std::size_t way = 0; way < course.route.ways(); ++way) {
    const double lowest = height(std::ranges::min(course.route.way(way).sections(), {}, height));
    course.parking.y = std::min(course.parking.y, lowest - race_constant("RACE_PARKING_DEPTH"));
  }
  const TimeLimitRules& limit = setup.rules.time_limit;
  const double lap = lane_length(std::ranges::max(course.lanes, {}, lane_length));
  const double limit_s = std::min(limit.base_s + limit.per_metre_s * lap * setup.laps,
                                  race_constant("RACE_MAX_ROUND_S"));
  course.limit_frames = static_cast<std::uint32_t>(limit_s * frames_per_second);
  return course;
}

double Course::allowance(std::size_t slot, std::uint32_t round) const {
  if (!rules.grid.same_distance) return 0;
  const auto distance = [](const Placement& start) { return start.spot.distance; };
  const auto grid = std::span(starts).subspan(round * cars.size(), cars.size());
  return distance(std::ranges::max(grid, {}, distance)) - distance(grid[slot]);
}

Pose Course::parking_pose(std::size_t slot) const {
  const Vec3 bay{race_constant("RACE_PARKING_SPACING") * static_cast<double>(slot), 0, 0};
  return {parking + bay - cars[slot].middle, {}};
}

Result<WorldSpec> Course::world_spec(const RaceSetup& setup) const {
  WorldSpec spec{.skills = rules.skills, .cars_touch = rules.cars_touch};
  if (auto error = add_track(setup.track, route, spec)) return error->within("track");
  if (auto error = check_track_limits(spec)) return error->within("track");
  for (std::size_t slot = 0; slot < seats.size(); ++slot) {
    spec.cars.push_back(
        {"slot" + std::to_string(slot), setup.cars[seats[slot]], start(slot, 0).pose});
  }
  return spec;
}

std::vector<ConfigField> race_config_fields(const RaceSetup& setup) {
  const TrackSpec& track = setup.track;
  const auto grid = setup.grid.empty() ? draw_grid(setup.cars.size(), setup.seed) : setup.grid;
  std::vector<ConfigField> fields{
      {"race_rules", ConfigField::Kind::integer, 1},
      {"seats", ConfigField::Kind::integer, setup.cars.size()},
      {"laps", ConfigField::Kind::integer, setup.laps},
      {"rounds", ConfigField::Kind::integer, setup.rounds},
      {"seed", ConfigField::Kind::integer, setup.seed},
      {"track.route", ConfigField::Kind::hash, hash_route(track)},
      {"track.branches", ConfigField::Kind::hash, hash_branches(track)},
      {"track.checkpoints", ConfigField::Kind::hash, hash_places(track.checkpoints)},
      {"track.grid", ConfigField::Kind::hash, hash_places(track.grid)},
      {"track.respawns", ConfigField::Kind::hash, hash_places(track.respawns)}};
  std::ranges::move(race_rule_config(setup.rules), std::back_inserter(fields));
  for (std::size_t slot = 0; slot < grid.size(); ++slot) {
    fields.push_back(
        {"grid[" + std::to_string(slot) + "]", ConfigField::Kind::integer, grid[slot]});
  }
  return fields;
}

}  // namespace pitwall
