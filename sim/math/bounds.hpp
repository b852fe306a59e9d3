#pragma once

#include <algorithm>

#include "sim/math/matrix.hpp"

namespace pitwall {

constexpr Vec3 lowest(Vec3 a, Vec3 b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Vec3 highest(Vec3 a, Vec3 b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

/// A box along the axes. Empty unless given.
struct Bounds {
  Vec3 lower{1e300, 1e300, 1e300};
  Vec3 upper{-1e300, -1e300, -1e300};

  static constexpr Bounds around(Vec3 centre, Vec3 half) { return {centre - half, centre + half}; }

  constexpr void add(Vec3 point) { *this = {lowest(lower, point), highest(upper, point)}; }
  constexpr void add(const Bounds& b) { *this = {lowest(lower, b.lower), highest(upper, b.upper)}; }

  [[nodiscard]] constexpr Vec3 centre() const { return (lower + upper) * 0.5; }
  [[nodiscard]] constexpr Vec3 half() const { return (upper - lower) * 0.5; }
  /// How far it reaches along `direction`.
  [[nodiscard]] constexpr double extent(Vec3 direction) const {
    const Vec3 farthest =
        highest({lower.x * direction.x, lower.y * direction.y, lower.z * direction.z},
                {upper.x * direction.x, upper.y * direction.y, upper.z * direction.z});
    return farthest.x + farthest.y + farthest.z;
  }
  [[nodiscard]] constexpr Bounds grown(double by) const {
    return {lower - Vec3{by, by, by}, upper + Vec3{by, by, by}};
  }
  [[nodiscard]] constexpr Bounds swept(Vec3 motion) const {
    return {lower + lowest(motion, {}), upper + highest(motion, {})};
  }
  [[nodiscard]] constexpr bool overlaps(const Bounds& b) const {
    // One branch in place of six, which the processor could not foresee.
    const Vec3 apart = highest(lower - b.upper, b.lower - upper);
    return std::max(std::max(apart.x, apart.y), apart.z) <= 0;
  }
  [[nodiscard]] constexpr bool contains(const Bounds& b) const {
    return lowest(lower, b.lower) == lower && highest(upper, b.upper) == upper;
  }
};

/// The box round `b` once `frame` has moved it.
inline Bounds operator*(const Frame& frame, const Bounds& b) {
  const Mat3 spread{absolute(frame.axes.x), absolute(frame.axes.y), absolute(frame.axes.z)};
  return Bounds::around(frame * b.centre(), spread * b.half());
}

}  // namespace pitwall
