#include "sim/collision/solid.hpp"

namespace pitwall {
namespace {

using Kind = Convex::Kind;

constexpr std::size_t max_face_corners = 20;

constexpr double toward(double direction, double size) { return direction < 0 ? -size : size; }

/// The unit direction from a cylinder's axis to the part of its rim that faces `d`.
Vec3 radial(Vec3 d) { return normalized(Vec3{0, d.y, d.z}); }

/// Within 45 deg, or where the far side of the cap is nearer to a plane than the far end of the
/// side.
bool cap_faces(const Convex& cylinder, Vec3 d) {
  return squared(d.x * std::max(cylinder.half_length, cylinder.radius)) >
         (d.y * d.y + d.z * d.z) * squared(cylinder.radius);
}

int main_axis(Vec3 d) {
  const Vec3 size = absolute(d);
  return size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
}

Vec3 farthest_vertex(const Convex& hull, Vec3 d) {
  Vec3 best = hull.vertices[0];
  double best_reach = dot(best, d);
  for (const Vec3 vertex : hull.vertices) {
    if (const double reach = dot(vertex, d); reach > best_reach) {
      best = vertex;
      best_reach = reach;
    }
  }
  return best;
}

/// Of the faces that hold the farthest vertex, the one most square to `d`.
const Convex::Face& facing_face(const Convex& hull, Vec3 d) {
  const Vec3 tip = farthest_vertex(hull, d);
  return *std::ranges::max_element(hull.faces, {}, [&](const Convex::Face& face) {
    const bool holds_tip = dot(face.normal, tip) > face.offset - 1e-6 * hull.reach;
    return dot(face.normal, d) + (holds_tip ? 2 : 0);
  });
}

void add_box_face(const Frame& frame, Vec3 half, Vec3 d, Feature& face) {
  const int axis = main_axis(d);
  const auto half_edge = [&](int i) { return column(frame.axes, i % 3) * component(half, i % 3); };
  face.normal = column(frame.axes, axis) * toward(component(d, axis), 1);
  const Vec3 middle = frame.origin + face.normal * component(half, axis);
  const Vec3 u = half_edge(axis + 1);
  const Vec3 v = half_edge(axis + 2);
  face.corners.push_back(middle + (u + v));
  face.corners.push_back(middle + (v - u));
  face.corners.push_back(middle - (u + v));
  face.corners.push_back(middle - (v - u));
}

/// An octagon that is fixed in the cylinder, so that its corners hold still from step to step.
void add_cap(const Convex& cylinder, Vec3 d, Feature& face) {
  constexpr double s = 0.7071067811865476;
  constexpr std::array<double, 8> wave{1, s, 0, -s, -1, -s, 0, s};
  for (std::size_t i = 0; i < wave.size(); ++i) {
    face.corners.push_back({toward(d.x, cylinder.half_length), cylinder.radius * wave[i],
                            cylinder.radius * wave[(i + 6) % 8]});
  }
  face.normal = {toward(d.x, 1), 0, 0};
}

void add_hull_face(const Convex& hull, Vec3 d, Feature& feature) {
  const Convex::Face& face = facing_face(hull, d);
  const std::size_t kept = std::min(face.corners.size(), max_face_corners);
  for (std::size_t i = 0; i < kept; ++i) {
    feature.corners.push_back(hull.vertices[face.corners[i * face.corners.size() / kept]]);
  }
  feature.normal = face.normal;
}

}  // namespace

Solid::Solid(const std::array<Vec3, 3>& corners) {
  const Vec3 centre = (corners[0] + corners[1] + corners[2]) / 3;
  frame_ = {{corners[0] - centre, corners[1] - centre, corners[2] - centre}, centre};
}

double Solid::rounding() const {
  return convex_ != nullptr && convex_->kind <= Kind::capsule ? convex_->radius : 0;
}

Bounds Solid::bounds() const {
  const Vec3 upper{extent({1, 0, 0}), extent({0, 1, 0}), extent({0, 0, 1})};
  if (convex_ != nullptr && convex_->kind != Kind::hull) return {centre() * 2 - upper, upper};
  return {-Vec3{extent({-1, 0, 0}), extent({0, -1, 0}), extent({0, 0, -1})}, upper};
}

Solid Solid::moved(Vec3 by) const {
  Solid solid = *this;
  solid.frame_.origin += by;
  return solid;
}

Vec3 Solid::core_support(Vec3 direction) const {
  if (supports_ != nullptr) ++*supports_;
  const Vec3 d = unrotate(frame_.axes, direction);
  if (convex_ == nullptr) {
    const Mat3& m = frame_.axes;
    return centre() + (d.x >= std::max(d.y, d.z) ? m.x : d.y >= d.z ? m.y : m.z);
  }
  const Convex& c = *convex_;
  switch (c.kind) {
    case Kind::sphere:
    case Kind::capsule:
      return centre() + frame_.axes.x * toward(d.x, c.half_length);
    case Kind::cylinder:
      return frame_ * (radial(d) * c.radius + Vec3{toward(d.x, c.half_length), 0, 0});
    case Kind::box:
      return frame_ * Vec3{toward(d.x, c.half.x), toward(d.y, c.half.y), toward(d.z, c.half.z)};
    case Kind::hull:
      break;
  }
  return frame_ * farthest_vertex(c, d);
}

double Solid::extent(Vec3 direction) const {
  const Vec3 d = unrotate(frame_.axes, direction);
  const double middle = dot(centre(), direction);
  if (convex_ == nullptr) return middle + std::max({d.x, d.y, d.z});
  const Convex& c = *convex_;
  switch (c.kind) {
    case Kind::sphere:
    case Kind::capsule:
      return middle + std::abs(d.x) * c.half_length + c.radius;
    case Kind::cylinder:
      return middle + std::abs(d.x) * c.half_length + c.radius * std::sqrt(d.y * d.y + d.z * d.z);
    case Kind::box:
      return middle + dot(absolute(d), c.half);
    case Kind::hull:
      break;
  }
  return middle + dot(farthest_vertex(c, d), d);
}

Feature Solid::feature(Vec3 direction) const {
  Feature feature;
  if (convex_ == nullptr) {
    const Mat3& m = frame_.axes;
    for (const Vec3 corner : {m.x, m.y, m.z}) feature.corners.push_back(centre() + corner);
    feature.normal = flat_normal(direction);
    return feature;
  }
  const Convex& c = *convex_;
  const Vec3 d = unrotate(frame_.axes, direction);
  if (c.kind == Kind::box) {
    add_box_face(frame_, c.half, d, feature);
    return feature;
  }
  if (c.kind == Kind::hull) {
    add_hull_face(c, d, feature);
  } else if (c.kind == Kind::cylinder && cap_faces(c, d)) {
    add_cap(c, d, feature);
  } else {
    const Vec3 side = (c.kind == Kind::cylinder ? radial(d) : d) * c.radius;
    feature.corners.push_back(side - Vec3{c.half_length, 0, 0});
    if (c.half_length > 0) feature.corners.push_back(side + Vec3{c.half_length, 0, 0});
  }
  for (Vec3& corner : feature.corners) corner = frame_ * corner;
  feature.normal = frame_.axes * feature.normal;
  return feature;
}

Vec3 Solid::flat_normal(Vec3 direction) const {
  const Mat3& m = frame_.axes;
  if (convex_ == nullptr) {
    const Vec3 normal = normalized(cross(m.y - m.x, m.z - m.x));
    return normal * toward(dot(normal, direction), 1);
  }
  const Convex& c = *convex_;
  const Vec3 d = unrotate(m, direction);
  if (c.kind == Kind::hull) return m * facing_face(c, d).normal;
  if (c.kind == Kind::box) {
    const int axis = main_axis(d);
    return column(m, axis) * toward(component(d, axis), 1);
  }
  if (c.kind == Kind::cylinder && cap_faces(c, d)) return m.x * toward(d.x, 1);
  return c.half_length > 0 ? m * radial(d) : direction;
}

}  // namespace pitwall
