#pragma once

#include "sim/dynamics/manifold.hpp"
#include "sim/math/lanes.hpp"

namespace pitwall {

inline constexpr int side_size = 7;  ///< Six numbers for a primary body, and one for a wheel.

/// A constraint's Jacobian, or a velocity, in unit coordinates: side a, then side b.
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

/// What the kernel reads of a body, beside its unit velocity.
struct LaneBody {
  struct Tuning {
    float step;
    float push_rate;  ///< 1/s: the speed of pushing out, for each metre of overlap.
    float softness;   ///< Over the manifold's mean K.
    float tolerance;  ///< On the square of an iteration's change, in unit coordinates.
  };
  /// Its axes now, in the frame that it had at the search. The fourth numbers are its origin there.
  Four axes[3];
  Four velocity;  ///< In its own frame. The fourth is the share of the search that has passed.
  Four spin;      ///< In its own frame. The fourth is the share that a substep takes.
  Four
      mean_turn;  ///< What gyroscopic torque adds to its mean spin in a drift, in unit coordinates.
  Tuning tuning;
};

/// One side of one lane.
struct LaneSide {
  const RowMap* map;
  const LaneBody* motion;
  /// Places in the list of unit velocities. A primary body has two, and a wheel one of its own.
  std::uint32_t body, wheel;
};

/// What is fixed in one side's collider, in the frame of its primary body.
struct LaneFeature {
  Triple<Column> anchor[4];  ///< A corner, or the centre of the circle or sphere that touches.
  Triple<Column> axis;
  Triple<Column> normal;  ///< From b to a, as it was at the search.
  Column radius;
};

/// Up to eight manifolds that are solved from the same velocities. A row that a lane does not use
/// is 0. The lanes past the last repeat the first, and change no velocity.
struct ContactBatch {
  int lanes;
  bool two_sided;    ///< If false, no lane reads or writes side b.
  bool many_points;  ///< If false, no lane has more than two.
  LaneBits running;  ///< The lanes whose islands still step on this search.
  const Manifold* manifold[lane_count];
  int body[2][lane_count];  ///< Indices into the solver's bodies.
  LaneSide side[2][lane_count];
  Column sharers;  ///< How many lanes split the mass of side a's primary body.

  // Fixed for a search.
  Column step;
  Column push_rate;
  Column relative_softness;
  Column tolerance;
  Column points;
  Column friction;
  Column restitution;
  Column rolling_arm;
  Column fall;
  Column drive_torque;
  Column top_rate;
  Column brake_torque;
  Column forward;
  Column along_x;  ///< 1 if the first tangent is near +X, and 0 if near +Z.
  Column gap_offset[4];
  LaneFeature feature[2];

  // Found anew after each drift, in the frame that a then has. K is the change of one row's speed
  // for a unit impulse along another.
  Triple<Column> normal_axis;
  Triple<Column> tangent_axis[2];
  Triple<Column> position[4];
  Column gap[4];
  Column twist_arm[4];  ///< From each point to the centre.
  /// What the bend of the bodies' paths will add to a row's mean speed in the next drift.
  Column normal_curve[4];
  Column tangent_curve[2];
  Column precession[2];  ///< The same, for each rad/s of the hinge.
  LaneRow normal[4];
  LaneRow tangent[2];
  LaneRow twist;
  LaneRow hinge;
  Column k_normal[4][4];
  Column k_tangent[3];  ///< 11, 12, 22.
  Column k_hinge;
  Column k_hinge_tangent[2];
  Column per_k_twist;
  Column hinge_inertia;
  Column mean_k;

  // For a substep, or a half of one.
  LaneBits impacts;    ///< The lanes with a point that closes fast.
  Column approach[4];  ///< 0 unless it is such a point.
  Column rebound[4];   ///< The speed that a point leaves with, if it bounces.
  Column normal_bias[4];
  Column tangent_bias[2];
  Column softness[4];
  Column creep_speed;       ///< At full friction.
  Column creep;             ///< The slip for each unit of friction's impulse.
  Column gripping_inertia;  ///< The hinge's, with friction holding the wheel to what it touches.
  Column grip[2];           ///< The hinge's speed that friction takes away with a unit of slip.
  LaneImpulses warm_start;  ///< The last substep's forces, over half of this one.
  LaneImpulses total;
  Column bounce[4];
  /// An impact's energy is this, and half of each point's total impulse times its `closing` speed.
  Column compression;
  Column closing[4];     ///< At the start of the second half.
  Column impact_energy;  ///< Since the search.
  LaneRow change;        ///< What the last pass added to the velocity.
};

/// In the order in which a substep runs them.
enum class ContactPass {
  build,         ///< After a search: turns the manifolds into features and rows.
  warm_start,    ///< Adds the last forces' change to `added`, and notes the approach speeds.
  biased,        ///< The first half: soft, and brings each gap to 0 at the end of the drift.
  refresh,       ///< After the drift: finds the rows anew, and warm starts the second half.
  relax,         ///< The second half: rigid, and takes the push back out of the velocity.
  find_impacts,  ///< Changes nothing.
  restitution,   ///< Bounces.
  friction,      ///< Lets friction use the impulse of the bounce.
  carry,         ///< Keeps the forces for the next warm start.
};

struct ContactCall {
  ContactPass pass;
  int order_policy;
  /// The lanes to solve. For `carry`, those whose forces held a blow and must not grow.
  LaneBits lanes;
  const Four* velocities;  ///< The list that the batch's sides point into.
  Four* added;             ///< Takes the changes. It may be the same list.
};

}  // namespace pitwall
