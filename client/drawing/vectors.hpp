#pragma once

#include "pitwall/c/race.h"
#include "pitwall/sim/geometry.hpp"

namespace pitwall::abi {

inline PitwallVector to_c(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline PitwallRotation to_c(Quat q) {
  return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
          static_cast<float>(q.w)};
}

}  // namespace pitwall::abi
