#include "sim/dynamics/joint.hpp"

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

constexpr double greatest_setting = 1e12;
// A spring beyond both of these can throw its bodies faster than a snapshot can hold.
constexpr double safe_stretch = 10;  // m or rad
constexpr double safe_spring_energy = 1e3;

struct PlacedEnd {
  Vec3 origin;
  Vec3 arm;
  Quat rotation;
};

PlacedEnd place(const JointEnd& end, std::span<const Articulation> articulations) {
  if (end.articulation == none) return {end.frame.position, {}, end.frame.rotation};
  const Articulation& articulation = articulations[end.articulation];
  const Model& model = *articulation.model;
  return {articulation.movement.position,
          articulation.axes * (end.frame.position * model.scale - model.origin),
          articulation.movement.rotation * end.frame.rotation};
}

/// With both swings moving, they are one vector whose length cannot pass a half turn.
bool swings_as_a_cone(const std::array<AxisSpec, 6>& axes) {
  return !axes[4].locked && !axes[5].locked;
}

MaybeError check_drive(const AxisSpec& axis) {
  if (const auto* spring = std::get_if<SpringDrive>(&axis.drive)) {
    return first_error({check_range("target", spring->target, -max_coordinate, max_coordinate),
                        check_range("compliance", spring->compliance, 0, greatest_setting),
                        check_range("damping", spring->damping, 0, greatest_setting)});
  }
  if (const auto* motor = std::get_if<MotorDrive>(&axis.drive)) {
    return first_error({check_range("velocity", motor->velocity, -1e4, 1e4),
                        check_range("max_force", motor->max_force, 0, greatest_setting)});
  }
  return std::nullopt;
}

MaybeError check_axis(const AxisSpec& axis, bool angular, bool of_a_cone) {
  if (axis.locked) {
    if (!axis.min && !axis.max && axis.drive.index() == 0) return std::nullopt;
    return Error{"", "is locked, so it can have no limit and no drive"};
  }
  if (auto error =
          first_error({check_range("min", axis.min.value_or(0), -max_coordinate, max_coordinate),
                       check_range("max", axis.max.value_or(0), -max_coordinate, max_coordinate),
                       check_range("compliance", axis.compliance, 0, greatest_setting),
                       within("drive", check_drive(axis))})) {
    return error;
  }
  if (axis.min && axis.max && *axis.min > *axis.max) {
    const auto text = [&](double value) {
      return angular ? number_text(std::floor(degrees(value) * 1e6 + 0.5) / 1e6) + " deg"
                     : number_text(value);
    };
    return Error{"min", text(*axis.min) + " is above max, " + text(*axis.max)};
  }
  if (!of_a_cone) return std::nullopt;
  const auto* spring = std::get_if<SpringDrive>(&axis.drive);
  for (const auto& [field, angle] : {std::pair{"min", axis.min.value_or(0)},
                                     {"max", axis.max.value_or(0)},
                                     {"drive.target", spring != nullptr ? spring->target : 0}}) {
    if (std::abs(angle) >= pi) {
      return Error{field, "must be within 180 deg of 0, unless the other swing is locked"};
    }
  }
  return std::nullopt;
}

/// Of a spring that can move from `start` to `end`. A compliance of 0 is rigid, and is brought into
/// place without gaining speed.
MaybeError check_stored_energy(const char* field, double start, double end, SpringDrive spring) {
  if (spring.compliance == 0 || std::abs(end - start) <= safe_stretch) return std::nullopt;
  const double energy =
      (squared(start - spring.target) - squared(end - spring.target)) / (2 * spring.compliance);
  if (energy <= safe_spring_energy) return std::nullopt;
  return Error{field, "starts with " + number_text(std::ceil(energy)) + " J, and the limit is " +
                          number_text(safe_spring_energy) +
                          "; start it nearer to rest, or raise its compliance"};
}

MaybeError check_axis_stretch(const AxisSpec& axis, double start) {
  const auto within_limits = [&](double value) {
    value = std::max(value, axis.min.value_or(value));
    return std::min(value, axis.max.value_or(value));
  };
  const double stop = within_limits(start);
  if (auto error = check_stored_energy("", start, stop, {stop, axis.compliance})) return error;
  const auto* spring = std::get_if<SpringDrive>(&axis.drive);
  if (spring == nullptr) return std::nullopt;
  const double rest = axis.compliance == 0 ? within_limits(spring->target) : spring->target;
  return check_stored_energy("drive", start, rest, *spring);
}

}  // namespace

JointMeasure measure(const Joint& joint, std::span<const Articulation> articulations) {
  const PlacedEnd a = place(joint.ends[0], articulations);
  const PlacedEnd b = place(joint.ends[1], articulations);
  const Mat3 axes = matrix_of(a.rotation);
  const Vec3 offset = (b.origin - a.origin) + (b.arm - a.arm);
  JointMeasure result{.arms = {a.arm + offset, b.arm}};
  std::size_t index = 0;
  for (const Vec3 axis : {axes.x, axes.y, axes.z}) {
    result.axes[index++] = {
        dot(axis, offset),
        {join(-axis, cross(axis, result.arms[0])), join(axis, cross(result.arms[1], axis))}};
  }
  const JointAngles angles =
      joint_angles(joint.chart, inverse(a.rotation) * b.rotation, joint.angles);
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 torque = axes * angles.gradient[i];
    result.axes[3 + i] = {angles.value[i], {join({}, -torque), join({}, torque)}};
  }
  return result;
}

void track_angles(Joint& joint, std::span<const Articulation> articulations) {
  if (joint.chart == AngleChart::no_twist) joint.angles = {};
  keep_angles(joint, measure(joint, articulations));
}

void keep_angles(Joint& joint, const JointMeasure& now) {
  for (std::size_t i = 0; i < 3; ++i) {
    joint.angles[i] = joint.axes[3 + i].locked ? 0 : now.axes[3 + i].value;
  }
}

Joint make_joint(const std::array<JointEnd, 2>& ends, const std::array<AxisSpec, 6>& axes,
                 std::span<const Articulation> articulations) {
  Joint joint{ends, axes, chart_for(axes)};
  for (std::size_t i = 0; i < 3; ++i) {
    const AxisSpec& axis = axes[3 + i];
    // A range of a turn or more holds the start as drawn, if it holds 0.
    if (axis.min && axis.max && (*axis.max - *axis.min < 2 * pi || *axis.min * *axis.max > 0)) {
      joint.angles[i] = (*axis.min + *axis.max) / 2;
    }
  }
  track_angles(joint, articulations);
  return joint;
}

MaybeError check_joint(const JointSpec& spec) {
  if (auto error = within("frame_a", check_pose(spec.frame_a))) return error;
  if (auto error = within("frame_b", check_pose(spec.frame_b))) return error;
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    if (auto error = check_axis(spec.axes[i], i >= 3, i >= 4 && swings_as_a_cone(spec.axes))) {
      return error->within(std::string(joint_axis_names[i]));
    }
  }
  return std::nullopt;
}

MaybeError check_stretch(const std::array<AxisSpec, 6>& axes, const JointMeasure& start) {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (auto error = check_axis_stretch(axes[i], start.axes[i].value))
      return error->within(std::string(joint_axis_names[i]));
  }
  return std::nullopt;
}

}  // namespace pitwall
