#pragma once

#include <vector>

#include "pitwall/sim/race.hpp"

namespace pitwall {

struct Collision {
  std::uint32_t frame = 0;
  std::uint8_t seat_a = 0;  ///< The lower.
  std::uint8_t seat_b = 0;
  double energy_j = 0;
};

/// Finds the collisions between cars that do no damage. They are no event of the race, yet they can
/// decide it. Most are over within a frame, so its last contacts do not show them.
class CollisionWatch {
 public:
  /// Call it after each step. Gives the collisions that began in that step.
  std::vector<Collision> observe(const Race& race);

 private:
  std::vector<std::uint32_t> quiet_until_;  ///< By pair of seats.
};

}  // namespace pitwall
