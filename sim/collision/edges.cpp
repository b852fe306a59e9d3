// Seen along a straight edge, the edge is a point, and a cylinder is an ellipse drawn out along its
// short axis. The normal is the shortest way between those two. It is the solids' own if it leaves
// both at their surfaces, within the length of the edge.
#include "sim/collision/edges.hpp"

namespace pitwall {
namespace {

/// The sine of an angle between lines that count as parallel.
constexpr double parallel = 1e-7;
constexpr int max_ellipse_steps = 12;

struct Edge {
  Vec3 middle;
  Vec3 along;
  double half_length = 0;
  double radius = 0;  ///< The side of a cylinder is its axis, with this round it.

  [[nodiscard]] bool spans(Vec3 point) const {
    return std::abs(dot(point - middle, along)) <= half_length;
  }
};

/// The edge along one of its axes that is farthest in a direction.
Edge box_edge(const Solid& box, int axis, Vec3 direction) {
  Edge edge{box.centre(), column(box.axes(), axis), component(box.half(), axis)};
  for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
    const Vec3 out = column(box.axes(), other);
    edge.middle += out * std::copysign(component(box.half(), other), dot(out, direction));
  }
  return edge;
}

Edge side_of(const Solid& cylinder) {
  return {cylinder.centre(), cylinder.axes().x, cylinder.half().x, cylinder.half().y};
}

/// The outward normal, not yet unit, of an ellipse where it is nearest to (x, y), with y > 0. It is
/// (x / (s + long^2 - short^2), y / s) for the s that puts its foot on the ellipse, which Newton's
/// method approaches from below.
std::optional<std::array<double, 2>> ellipse_normal(double long_half, double short_half, double x,
                                                    double y) {
  const double focus = squared(long_half) - squared(short_half);
  double s = std::max(short_half * y, long_half * std::abs(x) - focus);
  for (int step = 0; step < max_ellipse_steps && s > 1e-30; ++step) {
    const double per_long = 1 / (s + focus);
    const double per_short = 1 / s;
    const double u = squared(long_half * x * per_long);
    const double v = squared(short_half * y * per_short);
    const double change = (std::sqrt(u + v) - 1) * (u + v) / (u * per_long + v * per_short);
    s += change;
    if (change < 1e-6 * s) return std::array{x / (s + focus), y / s};
  }
  return std::nullopt;
}

/// With the cylinder as solid a.
std::optional<Separation> cylinder_to_edge(const Solid& cylinder, const Edge& edge) {
  const auto [centre, axis, half_length, radius] = side_of(cylinder);
  const Vec3 apart = edge.middle - centre;
  const Vec3 seen_axis = across(axis, edge.along);
  const double lean = length(seen_axis);
  Vec3 outward;
  Vec3 point;
  if (lean < parallel) {
    outward = normalized(across(apart, edge.along));
    point = axis * std::clamp(dot(apart, axis), -half_length, half_length) + outward * radius;
  } else {
    const double end = std::copysign(1.0, dot(apart, seen_axis));
    const Vec3 up = seen_axis * (end / lean);
    const Vec3 sideways = cross(up, edge.along);
    const double x = dot(apart, sideways);
    const double y = dot(apart, up);
    if (y <= half_length * lean) {
      outward = sideways * std::copysign(1.0, x);
      point = axis * (end * y / lean) + outward * radius;
    } else {
      const auto normal = ellipse_normal(radius, radius * std::abs(dot(axis, edge.along)), x,
                                         y - half_length * lean);
      if (!normal) return std::nullopt;
      outward = normalized(sideways * (*normal)[0] + up * (*normal)[1]);
      const Vec3 spoke = across(outward, axis);
      if (length(spoke) < 1e-4) return std::nullopt;
      point = axis * (end * half_length) + normalized(spoke) * radius;
    }
  }
  if (!edge.spans(centre + point)) return std::nullopt;
  return Separation{-outward, dot(apart - point, outward) - edge.radius, centre + point};
}

std::optional<Separation> cylinder_to(const Solid& cylinder, const Solid& other, double least) {
  if (other.is_cylinder()) {
    const std::optional<Separation> found = cylinder_to_edge(cylinder, side_of(other));
    return found && found->gap >= least ? found : std::nullopt;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Edge edge = box_edge(other, axis, cylinder.centre() - other.centre());
    const std::optional<Separation> found = cylinder_to_edge(cylinder, edge);
    if (found && found->gap >= least &&
        box_edge(other, axis, found->normal).middle == edge.middle) {
      return found;
    }
  }
  return std::nullopt;
}

/// Empty if the corner is inside.
std::optional<Separation> cylinder_to_corner(const Solid& cylinder, Vec3 corner) {
  const auto [centre, axis, half_length, radius] = side_of(cylinder);
  const Vec3 spoke = across(corner - centre, axis);
  const Vec3 point = centre +
                     axis * std::clamp(dot(corner - centre, axis), -half_length, half_length) +
                     spoke * (radius / std::max(length(spoke), radius));
  const double gap = length(point - corner);
  if (gap < parallel) return std::nullopt;
  return Separation{(point - corner) / gap, gap, point};
}

/// A corner or an edge is the nearest part if the rest of the triangle is behind it.
std::optional<Separation> cylinder_to_triangle(const Solid& cylinder, const Solid& triangle,
                                               double least) {
  for (const bool by_edge : {false, true}) {
    for (int i = 0; i < 3; ++i) {
      const Vec3 corner = triangle.corner(i);
      const Vec3 side = triangle.corner(i + 1) - corner;
      const auto found =
          by_edge
              ? cylinder_to_edge(cylinder, {corner + side / 2, normalized(side), length(side) / 2})
              : cylinder_to_corner(cylinder, corner);
      if (found && found->gap >= least && (by_edge || dot(side, found->normal) <= 0) &&
          dot(triangle.corner(i + 2) - corner, found->normal) <= 0) {
        return found;
      }
    }
  }
  return std::nullopt;
}

std::optional<Separation> box_to_box(const Solid& a, const Solid& b, double least) {
  const Vec3 between = a.centre() - b.centre();
  Separation best{.gap = least};
  std::optional<std::array<int, 2>> best_axes;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const Vec3 both = cross(column(a.axes(), i), column(b.axes(), j));
      if (squared(both) < squared(1e3 * parallel)) continue;
      const Vec3 normal = normalized(both) * std::copysign(1.0, dot(both, between));
      if (const double gap = gap_along(a, b, normal); gap >= best.gap) {
        best = {normal, gap};
        best_axes = {i, j};
      }
    }
  }
  if (!best_axes) return std::nullopt;
  const Edge of_a = box_edge(a, (*best_axes)[0], -best.normal);
  const Edge of_b = box_edge(b, (*best_axes)[1], best.normal);
  const Vec3 beside_b = cross(best.normal, of_b.along);
  best.point = of_a.middle +
               of_a.along * (dot(of_b.middle - of_a.middle, beside_b) / dot(of_a.along, beside_b));
  return of_a.spans(best.point) && of_b.spans(best.point) ? std::optional(best) : std::nullopt;
}

}  // namespace

std::optional<Separation> parted_by_edge(const Solid& a, const Solid& b, double least) {
  if (a.is_cylinder() && b.is_triangle()) return cylinder_to_triangle(a, b, least);
  const auto has_edges = [](const Solid& solid) { return solid.is_box() || solid.is_cylinder(); };
  if (!has_edges(a) || !has_edges(b)) return std::nullopt;
  if (a.is_box() && b.is_box()) return box_to_box(a, b, least);
  if (a.is_cylinder()) {
    if (const auto found = cylinder_to(a, b, least)) return found;
  }
  const auto reverse = b.is_cylinder() ? cylinder_to(b, a, least) : std::nullopt;
  if (!reverse) return std::nullopt;
  return Separation{-reverse->normal, reverse->gap,
                    reverse->point - reverse->normal * reverse->gap};
}

}  // namespace pitwall
