// Pieces of JSON that cars and tracks share.
#pragma once

#include <algorithm>
#include <cmath>

#include "server/base/json_writer.hpp"
#include "tests/worst_case/search/design.hpp"

namespace pitwall::worst_case {

/// To five decimal places, which keeps the files short.
inline double tidy(double value) { return std::round(value * 1e5) / 1e5; }
inline Vec3 tidy(Vec3 v) { return {tidy(v.x), tidy(v.y), tidy(v.z)}; }

inline JsonObject pose_json(Vec3 position, Vec3 turn = {}) {
  JsonObject pose;
  pose.add("position", tidy(position));
  if (turn == Vec3{}) return pose;
  const Quat q = rotation_by(turn);
  return pose.add("rotation", Quat{tidy(q.x), tidy(q.y), tidy(q.z), tidy(q.w)});
}

/// A shape that fits in a cylinder along X, at `pose`. A hull is a prism with `corners`.
inline JsonObject shape_json(JsonObject pose, double kind, double radius, double width,
                             double corners) {
  const double ball = tidy(std::min(radius, width / 2));
  if (kind == form::box) return pose.add("box", tidy({width, 1.41 * radius, 1.41 * radius}));
  if (kind == form::sphere) return pose.add("sphere", ball);
  if (kind == form::capsule) {
    const double length = std::max(tidy(width - 2 * ball), 1e-4);
    return pose.add("capsule", JsonObject().add("radius", ball).add("length", length));
  }
  if (kind == form::cylinder) {
    return pose.add("cylinder", JsonObject().add("radius", tidy(radius)).add("width", tidy(width)));
  }
  JsonArray points;
  const int sides = static_cast<int>(corners) / 2;
  for (int side = 0; side < sides; ++side) {
    const double angle = 2 * pi * side / sides;
    for (const double x : {-width / 2, width / 2}) {
      points.add(tidy({x, radius * cosine(angle), radius * sine(angle)}));
    }
  }
  return pose.add("hull", points);
}

}  // namespace pitwall::worst_case
