#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/sim/race.hpp"
#include "sim/race/checkpoints.hpp"
#include "sim/race/grid.hpp"

namespace pitwall {

/// All that a race's setup fixes, but for the world. Cars are listed by grid slot here and in the
/// world, so that seat numbers change no bit of a race.
struct Course {
  static Result<Course> lay_out(const RaceSetup& setup);

  [[nodiscard]] Pose grid_pose(std::size_t slot) const;
  /// Where a car waits, frozen, while it is off the course.
  [[nodiscard]] Pose parking_pose(std::size_t slot) const;
  [[nodiscard]] Result<WorldSpec> world_spec(const RaceSetup& setup) const;

  Route route;
  Checkpoints checkpoints;
  std::vector<std::uint8_t> seats;
  std::vector<CarBox> cars;
  Vec3 parking;
  std::uint32_t last_frame = 0;  ///< The time limit.
};

/// What a snapshot must share with a race, beside the world's own fields.
std::vector<ConfigField> race_config_fields(const RaceSetup& setup);

}  // namespace pitwall
