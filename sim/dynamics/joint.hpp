#pragma once

#include <span>

#include "sim/dynamics/articulation.hpp"
#include "sim/dynamics/joint_angles.hpp"

namespace pitwall {

struct JointEnd {
  int articulation = none;  ///< `none` for the world or a fixed body.
  Pose frame;               ///< In the articulation's design, or else in the world.
};

struct Joint {
  std::array<JointEnd, 2> ends;
  std::array<AxisSpec, 6> axes;
  AngleChart chart = AngleChart::swing_twist;
  /// State: the angles at the last step, with their whole turns.
  std::array<double, 3> angles{};
  std::size_t index = 0;  ///< Among all the scene's joints.
};

/// One of a joint's six coordinates.
struct JointAxis {
  double value = 0;
  /// For each end, the force and the torque about its origin that a unit push gives, in world axes.
  std::array<Vec6, 2> push{};
};

struct JointMeasure {
  std::array<JointAxis, 6> axes;
  std::array<Vec3, 2> arms;  ///< From each end's origin to where the joint pushes it.
};

JointMeasure measure(const Joint& joint, std::span<const Articulation> articulations);

/// Counts the turns that the joint has made since the last call.
void track_angles(Joint& joint, std::span<const Articulation> articulations);
/// The same from a measure that is still true, unless the chart is `no_twist`.
void keep_angles(Joint& joint, const JointMeasure& now);

/// A joint whose angles start as near as they can to the middle of their limits.
Joint make_joint(const std::array<JointEnd, 2>& ends, const std::array<AxisSpec, 6>& axes,
                 std::span<const Articulation> articulations);

/// Checks all but which bodies it names.
MaybeError check_joint(const JointSpec& spec);
/// Refuses a spring or a soft limit that would throw its bodies faster than the solver can follow.
MaybeError check_stretch(const std::array<AxisSpec, 6>& axes, const JointMeasure& start);

}  // namespace pitwall
