#pragma once

#include "client/collision_watch.hpp"
#include "pitwall/c/collisions.h"

namespace pitwall::abi {

inline PitwallCollision to_c(const Collision& collision) {
  return {collision.frame, collision.seat_a, collision.seat_b,
          static_cast<float>(collision.energy_j)};
}

}  // namespace pitwall::abi
