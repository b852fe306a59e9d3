#pragma once

#include <algorithm>
#include <span>

#include "sim/collision/contact_patch.hpp"
#include "sim/collision/physics_settings.hpp"
#include "sim/dynamics/model.hpp"
#include "sim/math/triple.hpp"

namespace pitwall {

/// Which two things touch. A wheel is side a unless both are wheels.
struct ContactKey {
  int collider = 0;
  int other = none;           ///< An articulation, or `none` for the static geometry.
  int other_collider = none;  ///< Its collider, or the body of the static geometry.
};

/// What a manifold pushes with, averaged over a substep.
struct ContactForces {
  struct Grip {
    Float3 friction{};
    float twist = 0;
  };
  float normal[max_manifold_points]{};
  Grip grip;
  float hinge = 0;  ///< About the wheel's axis: the motor's torque, less rolling resistance.
};

/// One lane of the solver, in the frame of articulation `owner` at the time of the search. With no
/// points it only drives a tire. Its numbers stand in groups of four, as the kernel reads them.
struct Manifold {
  struct Facing {
    Float3 normal{};  ///< From b to a.
    float fall = 0;   ///< How fast gravity closes the gap, in m/s2.
  };
  struct Surface {
    float friction = 0;
    float restitution = 0;
    float rolling_arm = 0;  ///< Rolling torque for each unit of load.
    float point_count = 0;
  };
  struct Motor {
    float torque = 0;
    float brake = 0;
    float top_rate = 0;
    float forward = 1;
  };
  /// How a side's points move over its shape as the normal turns: round a circle about `axis`,
  /// round a sphere if that is 0, or not at all if the radius is 0.
  struct Rounding {
    Float3 axis{};
    float radius = 0;
  };
  /// One of b's axes, and one coordinate of its origin.
  struct OtherAxis {
    Float3 axis{};
    float origin = 0;
  };
  struct Meeting {
    Float3 shift{};     ///< How far a travels, relative to b, before they meet.
    float face_of = 0;  ///< The normal turns with a if this is 1, with b if -1, and else stays.
  };

  /// Written out, or making one would first clear it with a slow string instruction.
  Manifold() {}

  Facing facing;
  LanePoint points[max_manifold_points];
  Surface surface;
  Motor motor;
  Rounding rounding;
  SurfaceCurve curve;  ///< Of the static geometry, along the path that was searched.
  ContactForces warm_start;
  // Only between two articulations.
  Rounding other_rounding;  ///< In b's frame.
  OtherAxis other_frame[3];
  Meeting meeting;

  int owner = 0;
  ContactKey key;
  int count = 0;  ///< Of its points.
  Float3 collider_centre{};
  bool drives = false;
  bool face_to_face = false;  ///< Both sides are flat there.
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
  std::span<Manifold> own;              ///< With the static geometry, or in the air.
};

/// A manifold after its last substep, in its owner's frame: the contact cache's entry.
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
  ContactForces warm_start;

  [[nodiscard]] bool touches() const {
    constexpr auto seam = static_cast<float>(physics.seam_height);
    for (int i = 0; i < count; ++i) {
      if (points[i].force > 0 || points[i].gap < seam) return true;
    }
    return false;
  }
};

}  // namespace pitwall
