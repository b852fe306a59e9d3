#pragma once

#include <array>
#include <cstdint>

#include "sim/collision/patch.hpp"
#include "sim/collision/physics_constants.hpp"
#include "sim/dynamics/model.hpp"

namespace pitwall {

/// Which two things touch. A wheel is side a unless both are wheels.
struct ContactKey {
  int collider = 0;
  int other = none;           ///< An assembly, or `none` for the scenery.
  int other_collider = none;  ///< Its collider, or the body of the scenery.
};

/// What a manifold pushes with, averaged over a step.
struct ContactForces {
  std::array<float, max_manifold_points> normal{};
  Vec3 friction;
  float twist = 0;
  float hinge = 0;  ///< The motor's torque, less rolling resistance.
};

/// One lane of the solver, in the frame of assembly `owner`. With no points it only drives a tire.
struct Manifold {
  int owner = 0;
  ContactKey key;
  Vec3 collider_centre;
  Patch patch;
  std::array<float, max_manifold_points> approach{};  ///< How fast each point closes its gap.
  float friction = 0;
  float restitution = 0;
  float rolling_arm = 0;  ///< Rolling torque for each unit of load.
  bool drives = false;
  bool twin_follows = false;  ///< The next is its mirror image, and is solved alongside it.
  ContactForces carried;      ///< From the last step.
  ContactForces solved;
  double impact_energy = 0;
};

/// A manifold after its step, in world axes: what the next step starts from.
struct ContactRecord {
  struct Point {
    Vec3 offset;  ///< From the centre of the collider, so that it does not turn with a wheel.
    float gap = 0;
    float force = 0;
  };
  ContactKey key;
  Vec3 normal;
  SmallList<Point, max_manifold_points> points;
  ContactForces carried;

  [[nodiscard]] bool touches() const {
    return std::ranges::any_of(points, [](const Point& point) {
      return point.force > 0 || point.gap < physics_constant("PHYSICS_SEAM_HEIGHT");
    });
  }
};

}  // namespace pitwall
