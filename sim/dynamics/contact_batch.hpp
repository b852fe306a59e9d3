#pragma once

#include "sim/dynamics/manifold.hpp"
#include "sim/math/lanes.hpp"

namespace pitwall {

inline constexpr int side_size = 7;  ///< Six numbers for a primary body, and one for a wheel.

/// A constraint's direction, or a velocity, in unit coordinates: side a, then side b.
struct LaneRow {
  Column at[2 * side_size];
};

struct LaneImpulses {
  Column normal[4];
  Column tangent[2];
  Column twist;
  Column hinge;
};

/// Turns a force and a torque on one body into a row in unit coordinates.
struct RowMap {
  /// Six numbers for the primary body, one for the wheel, and one of padding.
  struct Row {
    Four low, high;
  };
  Row columns[6];
  Row hinge;  ///< The row of a torque between the wheel and the primary body.
};

/// One side of one lane.
struct LaneSide {
  const RowMap* map;
  /// Places in the list of unit velocities. A primary body has two, and a wheel one of its own.
  std::uint32_t body, wheel;
};

/// Up to eight manifolds that are solved from the same velocities. A row that a lane does not use
/// is 0. The lanes past the last repeat the first, and are never written back.
struct ContactBatch {
  int lanes;
  bool two_sided;    ///< If false, no lane reads or writes side b.
  bool many_points;  ///< If false, no lane has more than two.
  Manifold* manifold[lane_count];
  LaneSide side[2][lane_count];
  Column sharers;  ///< How many lanes split the mass of side a's primary body.

  // `build` fills these.
  Triple<Column> tangent_axis[2];
  LaneRow normal[4];
  LaneRow tangent[2];
  LaneRow twist;
  LaneRow hinge;
  Column points;
  Column gap[4];
  Column approach[4];
  Column rebound[4];    ///< The speed that a point leaves with, if it bounces.
  Column twist_arm[4];  ///< From each point to the centre.
  Column friction;
  Column rolling_arm;
  Column lift;
  Column drive_torque;
  Column top_rate;
  Column brake_torque;
  LaneImpulses carried;  ///< The last step's forces, over half of this step.

  // `prepare` fills these. K is the change of one row's speed for a unit impulse along another.
  Column k_normal[4][4];
  Column k_tangent[3];  ///< 11, 12, 22.
  Column k_twist;
  Column k_hinge;
  Column k_hinge_gripping;  ///< With friction holding the wheel to what it touches.
  Column grip[2];           ///< The hinge's speed that friction takes away with a unit of slip.
  Column softness;

  LaneImpulses total;
  Column bounce[4];
  LaneRow change;  ///< What the last pass added to the velocity.
  Column effort;   ///< The square of that change.
};

enum class Pass {
  build,        ///< Once: turns the manifolds into rows.
  prepare,      ///< Once, next: adds the change that `carried` makes to the velocities.
  carry,        ///< Before a further step on the same rows: its impulses become `carried`.
  biased,       ///< The first half step: soft, and pushes overlaps out.
  advance,      ///< Once: moves the gaps to the end of the step.
  relax,        ///< The second half step: rigid, and takes the push back out of the velocity.
  restitution,  ///< Bounces.
  friction,     ///< Lets friction use the impulse of the bounce.
};

struct ContactSettings {
  int order_policy;
  float step;
  float push_rate;  ///< 1/s: the speed of pushing out, for each metre of overlap.
  float push_speed;
  float softness;  ///< Over the manifold's mean K.
  float impact_speed;
};

}  // namespace pitwall
