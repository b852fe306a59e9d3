#pragma once

#include <span>

#include "sim/collision/solid.hpp"
#include "sim/math/triple.hpp"

namespace pitwall {

inline constexpr std::size_t max_manifold_points = 4;

struct PatchPoint {
  Vec3 position;  ///< On solid a.
  double gap = 0;
  std::uint32_t body = 0;  ///< Which body of the static geometry it touches, if any.
};

/// The same, as the solver takes it.
struct LanePoint {
  Float3 position{};
  float gap = 0;
};

/// How a surface bends along the straight path that a search took over it, from time 0 to 1. It is
/// two parabolas, tangent to the planes under the path's ends and joined where those planes cross.
/// That is close to exact for an arc, and rounds a single crease off with no overshoot.
struct SurfaceCurve {
  struct Turn {
    Float3 normal_change{};
    float rise_change = 0;  ///< Of the gap, in metres for each unit of time.
  };
  struct Shape {
    float knot = 0.5F;    ///< The time at which the parabolas join.
    float step[2]{};      ///< For each point, the change of gap that the parabolas do not explain.
    float late_rate = 1;  ///< knot / (1 - knot)
  };
  Turn turn;
  Shape shape;
};

using PatchPoints = SmallList<PatchPoint, 52>;

/// Where two solids touch, or will within the step.
struct ContactPatch {
  Vec3 normal;  ///< From b to a.
  Vec3 shift;   ///< How far a travels, relative to b, before they meet.
  SmallList<PatchPoint, max_manifold_points> points;

  [[nodiscard]] double gap() const {
    return std::ranges::min_element(points, {}, &PatchPoint::gap)->gap;
  }
};

/// Ranks points of a body, and their mirror images alike. The weights are unlike, so that no edge
/// of a plain design has two ends that tie, unless they mirror each other.
inline constexpr Float3 body_order_weights{0.83F, 0.47F, 0.29F};
inline double body_order(Vec3 p) {
  return dot(widened(body_order_weights), {std::abs(p.x), p.y, p.z});
}

/// Keeps the part of a point, a segment or a polygon where `dot(inward, p) >= offset`.
void clip(Polygon& polygon, Vec3 inward, double offset);

/// Fills the empty `points` with those where `a` and `b` overlap when seen along `normal`, which
/// runs from b to a.
void overlap(const Feature& a, const Feature& b, Vec3 normal, PatchPoints& points);

/// Sets the patch's points to the few that span `points`, the deepest among them.
void choose_points(std::span<const PatchPoint> points, ContactPatch& patch);

}  // namespace pitwall
