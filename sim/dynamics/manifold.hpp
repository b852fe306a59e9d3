#pragma once

#include <algorithm>
#include <span>

#include "sim/collision/patch.hpp"
#include "sim/collision/physics_constants.hpp"
#include "sim/dynamics/model.hpp"
#include "sim/math/triple.hpp"

namespace pitwall {

/// Which two things touch. A wheel is side a unless both are wheels.
struct ContactKey {
  int collider = 0;
  int other = none;           ///< An assembly, or `none` for the scenery.
  int other_collider = none;  ///< Its collider, or the body of the scenery.
};

/// What a manifold pushes with, averaged over a step.
struct ContactForces {
  struct Grip {
    Float3 friction{};
    float twist = 0;
  };
  float normal[max_manifold_points]{};
  Grip grip;
  float hinge = 0;  ///< About the wheel's axis: the motor's torque, less rolling resistance.
};

/// One lane of the solver, in the frame of assembly `owner`. With no points it only drives a tire.
/// Its numbers stand in groups of four, which is how the kernel reads them.
struct Manifold {
  struct Facing {
    Float3 normal{};  ///< From b to a.
    float fall = 0;   ///< How fast gravity closes the gap, in m/s2.
  };
  struct Surface {
    float friction = 0;
    float restitution = 0;
    float rolling_arm = 0;  ///< Rolling torque for each unit of load.
    float lift = 0;         ///< The speed along the normal at which the gap holds still.
  };
  struct Motor {
    float torque = 0;
    float brake = 0;
    float top_rate = 0;
    float forward = 1;
  };
  /// One of a's axes in b's frame, and one coordinate there of where the first point meets b.
  struct Seen {
    Float3 axis{};
    float first_point = 0;
  };

  /// Written out, or making one would first clear it with a slow string instruction.
  Manifold() {}

  Facing facing;
  LanePoint points[max_manifold_points];
  float approach[max_manifold_points]{};  ///< How fast each point closes its gap.
  Surface surface;
  Motor motor;
  Seen seen_by_other[3];
  ContactForces carried;  ///< From the last step.
  ContactForces solved;
  float impact_energy = 0;

  int owner = 0;
  ContactKey key;
  int count = 0;  ///< Of its points.
  Float3 collider_centre{};
  bool drives = false;
  bool twin_follows = false;  ///< The next is its mirror image, and is solved alongside it.

  [[nodiscard]] float gap() const {
    float least = points[0].gap;
    for (int i = 1; i < count; ++i) least = std::min(least, points[i].gap);
    return least;
  }
};

/// Where the manifolds of one member of an island are.
struct MemberManifolds {
  std::span<Manifold> between_members;  ///< The whole island's.
  std::span<Manifold> own;              ///< With the scenery, or in the air.
};

/// A manifold after its step, in its owner's frame: what the next step starts from.
struct ContactRecord {
  struct Point {
    Float3 offset{};  ///< From the centre of the collider, so that it does not turn with a wheel.
    float gap = 0;
    float force = 0;
  };
  ContactRecord() {}

  ContactKey key;
  std::uint8_t count = 0;  ///< Of its points.
  Float3 normal{};
  Point points[max_manifold_points];
  ContactForces carried;

  [[nodiscard]] bool touches() const {
    constexpr auto seam = static_cast<float>(physics_constant("PHYSICS_SEAM_HEIGHT"));
    for (int i = 0; i < count; ++i) {
      if (points[i].force > 0 || points[i].gap < seam) return true;
    }
    return false;
  }
};

}  // namespace pitwall
