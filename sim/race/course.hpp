#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/sim/race.hpp"
#include "sim/dynamics/config_fields.hpp"
#include "sim/race/checkpoints.hpp"
#include "sim/race/grid.hpp"

namespace pitwall {

/// The road that one car is ruled on. A track without lanes has one, which all its cars share.
struct Lane {
  Route route;
  Checkpoints checkpoints;
};

/// All that a race's setup fixes, but for the world. Cars are listed by grid slot here and in the
/// world, so that seat numbers change no bit of a race.
struct Course {
  static Result<Course> lay_out(const RaceSetup& setup);

  /// Where the car of the first round's `slot` starts. The grid may turn over with each round.
  [[nodiscard]] std::size_t grid_place(std::size_t slot, std::uint32_t round) const {
    return round % 2 == 0 || !rules.grid.reverse_each_round ? slot : cars.size() - 1 - slot;
  }
  [[nodiscard]] const Lane& lane(std::size_t slot, std::uint32_t round) const {
    return lanes[grid_place(slot, round) % lanes.size()];
  }
  [[nodiscard]] const Placement& start(std::size_t slot, std::uint32_t round) const {
    return starts[round * cars.size() + slot];
  }
  /// How far before the line the car's round ends.
  [[nodiscard]] double allowance(std::size_t slot, std::uint32_t round) const;
  /// Where a car waits, frozen, while it is off the course.
  [[nodiscard]] Pose parking_pose(std::size_t slot) const;
  [[nodiscard]] Result<WorldSpec> world_spec(const RaceSetup& setup) const;

  Route route;
  Places places;
  std::vector<Lane> lanes;
  std::vector<std::uint8_t> seats;
  std::vector<CarBox> cars;
  Rules rules;
  /// By round, then by slot. They stand on the route alone until `fit_grid` has seen the world.
  std::vector<Placement> starts;
  double stagger = 0;   ///< From one row of the grid to the next.
  double rearmost = 0;  ///< The least distance at which a car is put down.
  Vec3 sky;             ///< Opposite to gravity.
  Vec3 parking;
  std::uint64_t seed = 0;
  std::uint32_t rounds = 1;
  std::uint32_t limit_frames = 0;  ///< Of a round, from its green light.
};

/// What a snapshot must share with a race, beside the world's own fields.
std::vector<ConfigField> race_config_fields(const RaceSetup& setup);

}  // namespace pitwall
