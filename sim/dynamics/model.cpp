#include "sim/dynamics/model.hpp"

#include "sim/collision/solid.hpp"
#include "sim/dynamics/collider_sets.hpp"

namespace pitwall {
namespace {

/// Designs give rotations to about eight digits, and a car is some 0.1 m long.
constexpr double design_tolerance = 1e-7;

double distance_from_axis(const Wheel& wheel, Vec3 point) {
  return length(across(point - wheel.anchor, wheel.axis));
}

bool is_round(const Wheel& wheel, const Collider& collider, double tolerance) {
  if (collider.convex.has_corners()) return false;
  const Vec3 end = collider.frame.axes.x * collider.convex.reach;
  return distance_from_axis(wheel, collider.frame.origin) < tolerance &&
         (collider.convex.half_length == 0 || length(across(end, wheel.axis)) < tolerance);
}

double outer_radius(const Wheel& wheel, const Collider& collider) {
  if (!collider.turns) return collider.convex.radius;
  const Solid solid(collider.convex, collider.frame);
  double radius = 0;
  for (int i = 0; i < 64; ++i) {
    Vec3 outward = rotate(rotation_by(wheel.axis * (i * pi / 32)), perpendicular(wheel.axis));
    for (int climb = 0; climb < 4; ++climb) {
      outward = normalized(across(solid.support(outward) - wheel.anchor, wheel.axis), outward);
    }
    radius = std::max(radius, distance_from_axis(wheel, solid.support(outward)));
  }
  return radius;
}

Bounds bounds_of_turning(const Wheel& wheel, const Solid& solid, double radius) {
  const Vec3 a = wheel.axis;
  const Vec3 rim =
      Vec3{length({0, a.y, a.z}), length({a.x, 0, a.z}), length({a.x, a.y, 0})} * radius;
  Bounds bounds;
  for (const Vec3 along : {a, -a}) {
    const Vec3 end = wheel.anchor + along * (solid.extent(along) - dot(wheel.anchor, along));
    bounds.add(Bounds::around(end, rim));
  }
  return bounds;
}

bool is_balanced(const Wheel& wheel, double tolerance) {
  const Mat3& inertia = wheel.mass.inertia;
  const Vec3 u = perpendicular(wheel.axis);
  const Vec3 v = cross(wheel.axis, u);
  const double lopsided = length(across(inertia * wheel.axis, wheel.axis)) +
                          std::abs(dot(u, inertia * u) - dot(v, inertia * v)) +
                          std::abs(dot(u, inertia * v));
  return distance_from_axis(wheel, wheel.mass.centre) < tolerance &&
         lopsided < 1e-5 * trace(inertia);
}

}  // namespace

Model complete_model(Model model) {
  // Scaled, so that a design has the same proxies at every scale.
  const double tolerance = design_tolerance * model.scale;
  MassProperties whole = model.primary;
  for (const Wheel& wheel : model.wheels) whole = whole + wheel.mass;
  for (const Weight& weight : model.weights) whole = whole + weight.mass;
  model.origin = whole.centre;
  model.mass = whole.mass;
  model.primary.centre -= model.origin;
  for (Weight& weight : model.weights) weight.mass.centre -= model.origin;
  for (AirFoil& foil : model.foils) foil.centre -= model.origin;
  for (Wheel& wheel : model.wheels) {
    wheel.anchor -= model.origin;
    wheel.mass.centre -= model.origin;
    model.balanced = model.balanced && is_balanced(wheel, tolerance);
  }
  for (Collider& collider : model.colliders) {
    collider.frame.origin -= model.origin;
    const Solid solid(collider.convex, collider.frame);
    collider.bounds = solid.bounds();
    collider.offset = length(collider.frame.origin);
    if (collider.wheel != none) {
      Wheel& wheel = model.wheels[collider.wheel];
      collider.turns = !is_round(wheel, collider, tolerance);
      const double radius = outer_radius(wheel, collider);
      wheel.radius = std::max(wheel.radius, radius);
      if (collider.turns) collider.bounds = bounds_of_turning(wheel, solid, radius);
    }
    model.bounds.add(collider.bounds);
    const Vec3 far_corner = absolute(collider.bounds.centre()) + collider.bounds.half();
    model.reach = std::max(model.reach, length(far_corner));
  }
  make_collider_sets(model);
  return model;
}

Frame wheel_turn(const Wheel& wheel, double angle) {
  const Mat3 turn = matrix_of(rotation_by(wheel.axis * angle));
  return {turn, wheel.anchor - turn * wheel.anchor};
}

}  // namespace pitwall
