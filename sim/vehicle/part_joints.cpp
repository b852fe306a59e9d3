#include "sim/vehicle/part_joints.hpp"

#include "sim/dynamics/joint.hpp"
#include "sim/math/checks.hpp"
#include "sim/vehicle/vehicle_constants.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_limbs = 16;

std::size_t first_free_axis(const PartJoint& joint) {
  return std::ranges::find(joint.axes, false, &AxisSpec::locked) - joint.axes.begin();
}

MaybeError check_weight(const PartJoint& joint) {
  const std::size_t index = first_free_axis(joint);
  if (index >= 3 || std::ranges::count(joint.axes, false, &AxisSpec::locked) > 1) {
    return Error{"touches", "may be false only for a part that slides on one of x, y and z"};
  }
  const AxisSpec& axis = joint.axes[index];
  const std::string name(joint_axis_names[index]);
  if (!axis.min || !axis.max) return Error{name, "needs a min and a max, which are its stops"};
  const auto* spring = std::get_if<SpringDrive>(&axis.drive);
  if (spring != nullptr && spring->compliance == 0) {
    return Error{name + ".drive.compliance", "must be above 0, or the part could not slide"};
  }
  const auto* motor = std::get_if<MotorDrive>(&axis.drive);
  if (motor != nullptr && motor->velocity != 0) {
    return Error{name + ".drive.velocity", "must be 0, for friction, where \"touches\" is false"};
  }
  constexpr double most = vehicle_constant("WEIGHT_MAX_TRAVEL");
  return within(name, first_error({check_range("min", *axis.min, -most, 0),
                                   check_range("max", *axis.max, 0, most)}));
}

MaybeError check_jointed(const PartSpec& part) {
  if (part.type == PartType::tire || part.type == PartType::roller) {
    return Error{"joint",
                 "a tire or roller has its hinge; put it \"on\" a part that has the joint"};
  }
  if (part.type == PartType::chassis)
    return Error{"joint", "the chassis is what joints hold on to"};
  if (part.on) return Error{"on", "a part with a joint is held by the chassis"};
  if (part.shapes.empty()) return Error{"shapes", "a part with a joint needs at least one"};
  if (auto error = check_joint({.axes = part.joint->axes})) return error->within("joint");
  if (auto error = check_stretch(part.joint->axes, {})) return error->within("joint");
  return is_weight(part) ? within("joint", check_weight(*part.joint)) : std::nullopt;
}

MaybeError check_carried(const PartSpec& part, const CarSpec& car) {
  if (part.type == PartType::chassis) return Error{"on", "nothing carries the chassis"};
  const auto carrier = std::ranges::find(car.parts, *part.on, &PartSpec::name);
  if (carrier == car.parts.end()) {
    return Error{"on", "the car has no part named \"" + *part.on + "\""};
  }
  if (is_limb(*carrier)) return std::nullopt;
  return Error{"on", "\"" + *part.on + "\" " +
                         (carrier->joint ? "touches nothing, so it carries nothing"
                                         : "has no joint; leave this out for a fixed part")};
}

}  // namespace

MaybeError check_part_joints(const CarSpec& car) {
  for (const PartSpec& part : car.parts) {
    if (!part.joint && !part.on) continue;
    const MaybeError error =
        part.weapon.index() != 0
            ? Error{part.joint ? "joint" : "on", "a blade, a ram or a launcher is on the chassis"}
        : part.joint ? check_jointed(part)
                     : check_carried(part, car);
    if (error) return error->within(item_path("parts", part.name));
  }
  const auto at_most = [&](std::size_t most, auto is_kind, const std::string& kind) -> MaybeError {
    const auto count = static_cast<std::size_t>(std::ranges::count_if(car.parts, is_kind));
    if (count <= most) return std::nullopt;
    return Error{"parts", "a car has " + std::to_string(most) + " jointed parts " + kind +
                              " at most, not " + std::to_string(count)};
  };
  return first_error({at_most(max_weights, is_weight, "that touch nothing"),
                      at_most(max_limbs, is_limb, "that touch things")});
}

std::size_t carrier_of(const CarSpec& car, std::size_t part) {
  const PartSpec& spec = car.parts[part];
  if (is_limb(spec)) return part;
  return (spec.on ? std::ranges::find(car.parts, *spec.on, &PartSpec::name)
                  : std::ranges::find(car.parts, PartType::chassis, &PartSpec::type)) -
         car.parts.begin();
}

Weight weight_of(const PartJoint& joint, Quat mount, const MassProperties& mass) {
  const std::size_t index = first_free_axis(joint);
  const AxisSpec& axis = joint.axes[index];
  Weight weight{.mass = mass,
                .axis = column(matrix_of(mount), static_cast<int>(index)),
                .min = *axis.min,
                .max = *axis.max,
                .stop_stiffness = axis.compliance > 0 ? 1 / axis.compliance : 0};
  if (const auto* spring = std::get_if<SpringDrive>(&axis.drive)) {
    weight.target = spring->target;
    weight.stiffness = 1 / spring->compliance;
    weight.damping = spring->damping;
  } else if (const auto* motor = std::get_if<MotorDrive>(&axis.drive)) {
    weight.friction = motor->max_force;
  }
  return weight;
}

}  // namespace pitwall
