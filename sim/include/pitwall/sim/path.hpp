#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/sim/geometry.hpp"

namespace pitwall {

/// Where a timed body is at one time. Both vectors are from its own pose, in world axes.
struct PathKey {
  double time = 0;  ///< s
  Vec3 move;
  Vec3 turn;  ///< About this vector through its origin, by the vector's length in radians.
};

/// What follows the last key: the start again, the way back, or rest.
enum class Repeat : std::uint8_t { loop, reverse, once };

/// Takes a body from its own pose, at time 0, through each key. Nothing can push it off its path.
struct BodyPath {
  std::vector<PathKey> keys;
  Repeat repeat = Repeat::loop;
  bool ease = false;  ///< It starts from rest and comes to rest at each key.
  double phase = 0;   ///< s: the path's time at frame 0.
};

/// Where a body whose own pose is `start` is after this many frames: of a scene, or since a race's
/// green light. The path must be one that a world takes.
Pose pose_on_path(const Pose& start, const BodyPath& path, std::uint32_t frame);

}  // namespace pitwall
