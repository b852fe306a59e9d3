#pragma once

#include <array>

#include "pitwall/sim/world_spec.hpp"
#include "sim/math/matrix.hpp"

namespace pitwall {

/// A rotation is `swing * twist`, and twist has no meaning where the swing is a half turn. So a
/// joint measures its angles in the way that is smooth over all that its locks allow. Where the
/// locks hold, all ways agree.
enum class AngleChart {
  swing_y_only,  ///< `swing_z` is locked. Smooth through any number of turns.
  swing_z_only,
  no_twist,     ///< Twist is locked and both swings move. Smooth through a half turn.
  swing_twist,  ///< A hinge, a weld or a ball.
};

AngleChart chart_for(const std::array<AxisSpec, 6>& axes);

/// Twist, swing about Y and swing about Z. An angle changes at `dot(gradient, relative spin)`.
struct JointAngles {
  std::array<double, 3> value{};
  std::array<Vec3, 3> gradient;
};

/// Of b's frame in a's. Where whole turns can be added, takes the angles nearest to `near`.
JointAngles joint_angles(AngleChart chart, Quat relative, const std::array<double, 3>& near);

}  // namespace pitwall
