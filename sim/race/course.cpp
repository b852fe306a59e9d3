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

MaybeError check_grid_fits(const Course& course) {
  const std::size_t count = course.cars.size();
  const double needed =
      slot_distance(0, count, course.rules.grid) + 2 * race_constant("GRID_SETBACK");
  if (course.route.length() < needed) {
    return Error{"track.route", "is too short: a grid of " + std::to_string(count) + " needs " +
                                    number_text(std::floor(needed * 100 + 0.5) / 100) + " m"};
  }
  for (std::size_t slot = 0; slot < count; ++slot) {
    for (std::uint32_t round = 0; round < course.rounds; ++round) {
      const double distance =
          slot_distance(course.grid_place(slot, round), count, course.rules.grid);
      if (course.route.at(distance).width < course.cars[slot].size.x) {
        return Error{seat_field(course.seats[slot]), "is wider than the road at the grid"};
      }
    }
  }
  return std::nullopt;
}

/// The rules may set the slots so close that these cars would start inside each other.
MaybeError check_grid_spacing(const Course& course) {
  for (std::uint32_t round = 0; round < std::min(course.rounds, 2U); ++round) {
    for (std::size_t a = 0; a < course.cars.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const Pose pose = course.grid_pose(a, round);
        const Vec3 apart =
            rotate(inverse(pose).rotation, course.grid_pose(b, round) * course.cars[b].middle -
                                               pose * course.cars[a].middle);
        const Vec3 room = (course.cars[a].size + course.cars[b].size) / 2;
        if (std::abs(apart.x) >= room.x || std::abs(apart.y) >= room.y ||
            std::abs(apart.z) >= room.z)
          continue;
        return Error{
            "rules.grid",
            "puts the cars of seats " + std::to_string(course.seats[b]) + " and " +
                std::to_string(course.seats[a]) +
                " inside each other; raise its stagger or spread, or set cars_touch to false"};
      }
    }
  }
  return std::nullopt;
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

  Checkpoints checkpoints(*route, setup.laps);
  Course course{*std::move(route), std::move(checkpoints),
                setup.grid.empty() ? draw_grid(setup.cars.size(), setup.seed) : setup.grid};
  for (const std::uint8_t seat : course.seats) {
    course.cars.emplace_back(*measure_car(setup.cars[seat]));
  }
  course.seed = setup.seed;
  course.rounds = setup.rounds;
  course.rules = setup.rules;
  if (auto error = check_grid_fits(course)) return *error;
  if (setup.rules.cars_touch) {
    if (auto error = check_grid_spacing(course)) return *error;
  }

  const auto height = [](const Section& section) { return section.centre.y - section.width / 2; };
  course.parking = course.route.sections().front().centre;
  course.parking.y = height(std::ranges::min(course.route.sections(), {}, height)) -
                     race_constant("RACE_PARKING_DEPTH");
  const TimeLimitRules& limit = setup.rules.time_limit;
  const double limit_s =
      std::min(limit.base_s + limit.per_metre_s * course.route.length() * setup.laps,
               race_constant("RACE_MAX_ROUND_S"));
  course.limit_frames = static_cast<std::uint32_t>(limit_s * frames_per_second);
  return course;
}

Pose Course::grid_pose(std::size_t slot, std::uint32_t round) const {
  const std::size_t place = grid_place(slot, round);
  const Section road = route.at(slot_distance(place, cars.size(), rules.grid));
  return cars.size() == 1
             ? stand_alone(road, seed + round, cars[slot])
             : stand_in_lane(road, place, rules.grid.columns, rules.grid.spread, cars[slot]);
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
        {"slot" + std::to_string(slot), setup.cars[seats[slot]], grid_pose(slot, 0)});
  }
  return spec;
}

std::vector<ConfigField> race_config_fields(const RaceSetup& setup) {
  std::vector<std::uint8_t> route;
  ByteWriter write(route);
  write(setup.track.closed);
  for (const RoutePoint& point : setup.track.route) write(point.position, point.width, point.bank);
  const auto grid = setup.grid.empty() ? draw_grid(setup.cars.size(), setup.seed) : setup.grid;
  std::vector<ConfigField> fields{{"race_rules", ConfigField::Kind::integer, 1},
                                  {"seats", ConfigField::Kind::integer, setup.cars.size()},
                                  {"laps", ConfigField::Kind::integer, setup.laps},
                                  {"rounds", ConfigField::Kind::integer, setup.rounds},
                                  {"seed", ConfigField::Kind::integer, setup.seed},
                                  {"track.route", ConfigField::Kind::hash, hash_bytes(route)}};
  std::ranges::move(race_rule_config(setup.rules), std::back_inserter(fields));
  for (std::size_t slot = 0; slot < grid.size(); ++slot) {
    fields.push_back(
        {"grid[" + std::to_string(slot) + "]", ConfigField::Kind::integer, grid[slot]});
  }
  return fields;
}

}  // namespace pitwall
