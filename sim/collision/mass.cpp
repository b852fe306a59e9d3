#include "sim/collision/mass.hpp"

namespace pitwall {
namespace {

MassProperties about_x(double mass, double axial, double transverse) {
  return {mass, {}, diagonal({axial, transverse, transverse})};
}

MassProperties cylinder_mass(double r, double h) {
  const double mass = 2 * pi * r * r * h;
  return about_x(mass, mass * r * r / 2, mass * (r * r / 4 + h * h / 3));
}

/// The two halves of a ball, each `h` from the middle.
MassProperties caps_mass(double r, double h) {
  const double mass = 4 * pi * r * r * r / 3;
  return about_x(mass, 0.4 * mass * r * r, mass * (0.4 * r * r + h * h + 0.75 * h * r));
}

/// Sums tetrahedra from the origin to each face.
MassProperties hull_mass(const Convex& hull) {
  double volume = 0;
  Vec3 first_moment;
  Mat3 second_moment = diagonal({});
  for (const Convex::Face& face : hull.faces) {
    const Vec3 a = hull.vertices[face.corners[0]];
    for (std::size_t i = 2; i < face.corners.size(); ++i) {
      const Vec3 b = hull.vertices[face.corners[i - 1]];
      const Vec3 c = hull.vertices[face.corners[i]];
      const double piece = std::abs(dot(a, cross(b, c))) / 6;
      const Vec3 sum = a + b + c;
      volume += piece;
      first_moment += sum * (piece / 4);
      second_moment = second_moment +
                      (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * (piece / 20);
    }
  }
  const Vec3 centre = first_moment / volume;
  return {volume, centre,
          Mat3{} * trace(second_moment) - second_moment - point_inertia(volume, centre)};
}

}  // namespace

MassProperties unit_mass_properties(const Convex& convex) {
  const double r = convex.radius;
  const double h = convex.half_length;
  switch (convex.kind) {
    case Convex::Kind::sphere:
      return caps_mass(r, 0);
    case Convex::Kind::capsule:
      return caps_mass(r, h) + cylinder_mass(r, h);
    case Convex::Kind::cylinder:
      return cylinder_mass(r, h);
    case Convex::Kind::hull:
      return hull_mass(convex);
    case Convex::Kind::box:
      break;
  }
  const auto [x, y, z] = convex.half;
  const double mass = 8 * x * y * z;
  return {mass, {}, diagonal(Vec3{y * y + z * z, x * x + z * z, x * x + y * y} * (mass / 3))};
}

MassProperties operator*(const Frame& frame, const MassProperties& body) {
  return {body.mass, frame * body.centre, frame.axes * body.inertia * transposed(frame.axes)};
}

MassProperties operator*(const MassProperties& body, double density) {
  return {body.mass * density, body.centre, body.inertia * density};
}

MassProperties operator+(const MassProperties& a, const MassProperties& b) {
  if (a.mass == 0) return b;
  if (b.mass == 0) return a;
  const double mass = a.mass + b.mass;
  const Vec3 centre = (a.centre * a.mass + b.centre * b.mass) / mass;
  return {mass, centre,
          a.inertia + point_inertia(a.mass, a.centre - centre) + b.inertia +
              point_inertia(b.mass, b.centre - centre)};
}

}  // namespace pitwall
