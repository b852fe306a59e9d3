#include "sim/dynamics/model.hpp"

#include "sim/collision/solid.hpp"

namespace pitwall {
namespace {

/// Designs give rotations to about eight digits, and a car is some 0.1 m long.
constexpr double design_tolerance = 1e-7;

double distance_from_axis(const Wheel& wheel, Vec3 point) {
  return length(across(point - wheel.anchor, wheel.axis));
}

bool is_round(const Wheel& wheel, const Collider& collider) {
  if (collider.convex.has_corners()) return false;
  const Vec3 end = collider.frame.axes.x * collider.convex.reach;
  return distance_from_axis(wheel, collider.frame.origin) < design_tolerance &&
         (collider.convex.half_length == 0 || length(across(end, wheel.axis)) < design_tolerance);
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

bool is_balanced(const Wheel& wheel) {
  const Mat3& inertia = wheel.mass.inertia;
  const Vec3 u = perpendicular(wheel.axis);
  const Vec3 v = cross(wheel.axis, u);
  const double lopsided = length(across(inertia * wheel.axis, wheel.axis)) +
                          std::abs(dot(u, inertia * u) - dot(v, inertia * v)) +
                          std::abs(dot(u, inertia * v));
  return distance_from_axis(wheel, wheel.mass.centre) < design_tolerance &&
         lopsided < 1e-5 * trace(inertia);
}

/// Only a box is tried as the cover, which finds a car's motor and battery under its shell.
void find_hidden(Model& model) {
  for (Collider& inner : model.colliders) {
    inner.hidden = std::ranges::any_of(model.colliders, [&](const Collider& cover) {
      if (&cover == &inner || cover.hidden || cover.wheel != inner.wheel ||
          cover.convex.kind != Convex::Kind::box)
        return false;
      const Bounds seen = Solid(inner.convex, to_local(cover.frame, inner.frame)).bounds();
      return Bounds::around({}, cover.convex.half).grown(1e-9).contains(seen);
    });
  }
}

void find_twins(Model& model) {
  const auto count = static_cast<int>(model.colliders.size());
  const auto mirrored = [&](Vec3 p) { return Vec3{-p.x - 2 * model.origin.x, p.y, p.z}; };
  for (int i = 0; i < count; ++i) {
    Collider& a = model.colliders[i];
    for (int j = i + 1; j < count && a.twin == none; ++j) {
      Collider& b = model.colliders[j];
      const bool on_two_wheels = a.wheel != none && b.wheel != none && a.wheel != b.wheel;
      if (b.twin != none || !(on_two_wheels || (a.wheel == none && b.wheel == none))) continue;
      if (length(mirrored(a.bounds.centre()) - b.bounds.centre()) > 1e-3 * a.convex.reach) continue;
      if (std::abs(a.convex.reach - b.convex.reach) > 1e-3 * a.convex.reach) continue;
      a.twin = j;
      b.twin = i;
      if (on_two_wheels && model.wheels[a.wheel].twin == none &&
          model.wheels[b.wheel].twin == none) {
        model.wheels[a.wheel].twin = b.wheel;
        model.wheels[b.wheel].twin = a.wheel;
      }
    }
  }
}

bool rolls(const Collider& collider) {
  return collider.wheel != none && !collider.turns &&
         collider.convex.kind == Convex::Kind::cylinder;
}

bool lies_level(Vec3 axis) { return std::abs(axis.y) < 0.7; }

void find_wheelbase(Model& model) {
  Bounds axles;
  for (const Wheel& wheel : model.wheels) {
    if (lies_level(wheel.axis) && std::abs(wheel.axis.x) > std::abs(wheel.axis.z))
      axles.add(wheel.anchor);
  }
  if (axles.lower.z <= axles.upper.z) model.wheelbase = axles.upper.z - axles.lower.z;
}

/// Rollers come first and tires last: the road must have the last word, or a roller that points
/// down would wedge the car into it. It also gives the walls and the road different blocks of
/// probes.
void list_exposed(Model& model) {
  const auto is_exposed = [&](int i) { return i != none && !model.colliders[i].hidden; };
  const auto kind_of = [](const Collider& collider) {
    return !rolls(collider) ? 1 : lies_level(collider.frame.axes.x) ? 2 : 0;
  };
  for (const int kind : {0, 1, 2}) {
    for (int i = 0; i < std::ssize(model.colliders); ++i) {
      const int twin = model.colliders[i].twin;
      if (!is_exposed(i) || kind_of(model.colliders[i]) != kind || (is_exposed(twin) && twin < i)) {
        continue;
      }
      model.exposed.push_back({i, false, model.colliders[i].bounds});
      if (is_exposed(twin)) model.exposed.push_back({twin, true, model.colliders[twin].bounds});
    }
  }
}

void add_probes(Model& model) {
  if (std::ranges::none_of(model.colliders, rolls)) return;
  for (const Model::Exposed& exposed : model.exposed) {
    const Collider& collider = model.colliders[exposed.collider];
    if (model.probes.empty() || model.probes.back().lanes == lane_count)
      model.probes.emplace_back();
    model.probes.back().add(collider.bounds, collider.frame.axes.x, collider.convex.half_length,
                            rolls(collider) ? collider.convex.radius : 0);
  }
}

}  // namespace

Model complete_model(Model model) {
  MassProperties whole = model.primary;
  for (const Wheel& wheel : model.wheels) whole = whole + wheel.mass;
  model.origin = whole.centre;
  model.mass = whole.mass;
  model.primary.centre -= model.origin;
  for (Wheel& wheel : model.wheels) {
    wheel.anchor -= model.origin;
    wheel.mass.centre -= model.origin;
    model.balanced = model.balanced && is_balanced(wheel);
  }
  for (Collider& collider : model.colliders) {
    collider.frame.origin -= model.origin;
    const Solid solid(collider.convex, collider.frame);
    collider.bounds = solid.bounds();
    collider.offset = length(collider.frame.origin);
    if (collider.wheel != none) {
      Wheel& wheel = model.wheels[collider.wheel];
      collider.turns = !is_round(wheel, collider);
      const double radius = outer_radius(wheel, collider);
      wheel.radius = std::max(wheel.radius, radius);
      if (collider.turns) collider.bounds = bounds_of_turning(wheel, solid, radius);
    }
    model.bounds.add(collider.bounds);
    const Vec3 far_corner = absolute(collider.bounds.centre()) + collider.bounds.half();
    model.reach = std::max(model.reach, length(far_corner));
  }
  find_wheelbase(model);
  find_twins(model);
  find_hidden(model);
  list_exposed(model);
  add_probes(model);
  return model;
}

Frame wheel_turn(const Wheel& wheel, double angle) {
  const Mat3 turn = matrix_of(rotation_by(wheel.axis * angle));
  return {turn, wheel.anchor - turn * wheel.anchor};
}

}  // namespace pitwall
