#include "sim/dynamics/joint_angles.hpp"

namespace pitwall {
namespace {

constexpr Vec3 x_axis{1, 0, 0};
constexpr double off_pole = 1e-9;  // Keeps a gradient finite where its angle has no meaning.

double nearest_turn(double angle, double near) {
  return angle + 2 * pi * std::floor((near - angle) / (2 * pi) + 0.5);
}

/// A swing about `pivot`, then a lean out of that plane, which is locked, then the twist.
JointAngles one_swing(Quat relative, bool about_y, const std::array<double, 3>& near) {
  const Vec3 pivot = about_y ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  const std::size_t swing = about_y ? 1 : 2;
  const std::size_t lean = 3 - swing;
  const Vec3 shaft = rotate(relative, x_axis);
  const Vec3 pivot_in_b = rotate(inverse(relative), pivot);
  const double flat = std::max(1 - squared(dot(shaft, pivot)), off_pole);
  const Vec3 upward = about_y ? pivot : -pivot;
  JointAngles angles;
  angles.value[0] =
      nearest_turn(arctangent(cross(pivot_in_b, pivot).x, dot(pivot_in_b, pivot)), near[0]);
  angles.gradient[0] = across(shaft, pivot) / flat;
  angles.value[swing] =
      nearest_turn(arctangent(dot(cross(x_axis, shaft), pivot), shaft.x), near[swing]);
  angles.gradient[swing] = across(pivot, shaft) / flat;
  angles.value[lean] = dot(shaft, upward);
  angles.gradient[lean] = cross(shaft, upward);
  return angles;
}

/// The rotation vector. Its X is 0 just where the twist is.
JointAngles no_twist(Quat q, const std::array<double, 3>& near) {
  const Vec3 imaginary{q.x, q.y, q.z};
  const Vec3 axis = normalized(imaginary);
  const double angle =
      nearest_turn(2 * arctangent(length(imaginary), q.w), dot(axis, {near[0], near[1], near[2]}));
  const double half_sine = sine(angle / 2);
  const double sideways =
      std::abs(half_sine) < 1e-6 ? 1 : angle / 2 * cosine(angle / 2) / half_sine;
  JointAngles angles;
  for (int i = 0; i < 3; ++i) {
    const Vec3 unit{i == 0 ? 1.0 : 0.0, i == 1 ? 1.0 : 0.0, i == 2 ? 1.0 : 0.0};
    angles.value[i] = component(axis, i) * angle;
    angles.gradient[i] =
        axis * component(axis, i) + across(unit, axis) * sideways + cross(axis, unit) * (angle / 2);
  }
  return angles;
}

JointAngles swing_twist(Quat q, double near_twist) {
  const Vec3 shaft = rotate(q, x_axis);
  const Vec3 pivot = normalized(cross(x_axis, shaft));
  const double spread = length(across(shaft, x_axis));
  const double swing = arctangent(spread, shaft.x);
  const double stretch = swing < 1e-6 ? 1 : swing / std::max(spread, off_pole);
  const Vec3 round_the_cone = cross(shaft, pivot) * stretch;
  return {{nearest_turn(2 * arctangent(q.x, q.w), near_twist), pivot.y * swing, pivot.z * swing},
          {(x_axis + shaft) / std::max(1 + shaft.x, off_pole),
           pivot * pivot.y - round_the_cone * pivot.z, pivot * pivot.z + round_the_cone * pivot.y}};
}

}  // namespace

AngleChart chart_for(const std::array<AxisSpec, 6>& axes) {
  const bool y_locked = axes[4].locked;
  const bool z_locked = axes[5].locked;
  if (y_locked != z_locked) return z_locked ? AngleChart::swing_y_only : AngleChart::swing_z_only;
  return axes[3].locked ? AngleChart::no_twist : AngleChart::swing_twist;
}

JointAngles joint_angles(AngleChart chart, Quat relative, const std::array<double, 3>& near) {
  if (chart == AngleChart::no_twist) return no_twist(relative, near);
  if (chart == AngleChart::swing_twist) return swing_twist(relative, near[0]);
  return one_swing(relative, chart == AngleChart::swing_y_only, near);
}

}  // namespace pitwall
