#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <variant>

namespace pitwall {

/// Pulls an axis to `target`. Units are metres and newtons, or radians and newton metres.
struct SpringDrive {
  double target = 0;
  double compliance = 0;  ///< 0 is rigid.
  double damping = 0;     ///< Force for each unit of speed.
};

/// Runs an axis at `velocity`, with at most `max_force`.
struct MotorDrive {
  double velocity = 0;
  double max_force = 0;
};

struct AxisSpec {
  bool locked = true;  ///< If false the axis is free, but for the limits and the drive below.
  std::optional<double> min;
  std::optional<double> max;
  double compliance = 0;  ///< Makes the limits soft.
  std::variant<std::monostate, SpringDrive, MotorDrive> drive;
};

/// The axes of `frame_b` in `frame_a`. The last three are angles, in radians.
inline constexpr std::array<std::string_view, 6> joint_axis_names{"x",     "y",       "z",
                                                                  "twist", "swing_y", "swing_z"};

}  // namespace pitwall
