#include "sim/dynamics/point_order.hpp"

#include <tuple>

namespace pitwall {
namespace {

/// Stable, so that every standard library gives one order.
template <class Key>
void sort_points(ContactPatch& patch, Key key) {
  auto& points = patch.points;
  for (std::size_t i = 1; i < points.size(); ++i) {
    for (std::size_t j = i; j > 0 && key(points[j].position) < key(points[j - 1].position); --j) {
      std::swap(points[j], points[j - 1]);
    }
  }
}

auto world_order(Vec3 p) { return std::tuple(p.x, p.y, p.z); }

/// Rises with the angle of (along, side) from -2 to 2, and changes sign with `side`.
double pseudo_angle(double along, double side) {
  const double turn = 1 - along / (std::abs(along) + std::abs(side) + 1e-300);
  return side < -1e-9 ? -turn : turn;
}

}  // namespace

bool first_in_world(Vec3 a, Vec3 b, const Mat3& body_axes) {
  return world_order(body_axes * a) < world_order(body_axes * b);
}

void order_points(ContactPatch& patch, const Mat3& body_axes, int order_policy) {
  if (order_policy == 0) {
    sort_points(patch, [&](Vec3 p) { return world_order(body_axes * p); });
  } else if (patch.points.size() == 2) {
    sort_points(patch, body_order);
  } else if (patch.points.size() > 2) {
    Vec3 middle;
    for (const PatchPoint& point : patch.points) middle += point.position;
    middle = middle / static_cast<double>(patch.points.size());
    const Vec3 side = perpendicular(patch.normal);
    // Where `side` is along Z, a mirror would flip this.
    const Vec3 along = cross(patch.normal, side) * (patch.normal.x <= -0.8 ? -1 : 1);
    sort_points(
        patch, [&](Vec3 p) { return pseudo_angle(dot(p - middle, along), dot(p - middle, side)); });
    // Two of them may be solved one by one, where the direction matters.
    auto& points = patch.points;
    if (body_order(points[0].position) > body_order(points[points.size() - 1].position))
      std::ranges::reverse(points);
  }
}

}  // namespace pitwall
