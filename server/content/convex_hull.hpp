#pragma once

#include <tuple>
#include <vector>

#include "pitwall/sim/shape.hpp"

namespace pitwall {

/// By x, then y, then z.
inline bool precedes(Vec3 a, Vec3 b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); }

/// Sorted, each point once.
std::vector<Vec3> distinct_points(std::vector<Vec3> points);

/// The same hull whatever the order of the points: its vertices are sorted, each face starts at its
/// lowest index, and the faces are sorted. It may have more than `Hull::max_vertices`.
Result<Hull> convex_hull(std::vector<Vec3> points);

/// A hull of at most `Hull::max_vertices` of the points, taking the most outlying first.
Result<Hull> simplified_hull(std::vector<Vec3> points);

}  // namespace pitwall
