#include "sim/race/tuning_limits.hpp"

#include "sim/dynamics/compound_shape.hpp"
#include "sim/math/checks.hpp"
#include "sim/race/limit.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/vehicle/car_model.hpp"
#include "sim/vehicle/part_joints.hpp"

namespace pitwall {
namespace {

/// A part must stay near where it is drawn, for the car's size to mean anything, and must not drive
/// the car.
MaybeError check_racing_axis(const AxisSpec& axis, bool turns) {
  if (!axis.min || !axis.max)
    return Error{"", "in a race, an axis that moves needs a min and a max"};
  if (const auto* motor = std::get_if<MotorDrive>(&axis.drive);
      motor != nullptr && motor->velocity != 0) {
    return Error{"drive.velocity", "must be 0 in a race, which makes the drive dry friction"};
  }
  if (const auto* spring = std::get_if<SpringDrive>(&axis.drive);
      spring != nullptr &&
      squared(spring->target) > 2 * spring->compliance * race_constant("CAR_MAX_SPRING_ENERGY_J")) {
    return Error{"drive.target", "in a race, a spring may start with at most " +
                                     number_text(race_constant("CAR_MAX_SPRING_ENERGY_J")) +
                                     " J; move its target nearer to 0, or raise its compliance"};
  }
  const double unit = turns ? degrees(1) : 1000;
  const double most = turns ? race_constant("CAR_MAX_JOINT_TURN_DEG")
                            : 1000 * race_constant("CAR_MAX_JOINT_TRAVEL");
  const std::string what =
      turns ? "the turn that it allows in degrees" : "the travel that it allows in mm";
  const double softest = race_constant("CAR_MAX_STOP_GIVE");
  return first_broken_limit({{"min", what, -*axis.min * unit, 0, most},
                             {"max", what, *axis.max * unit, 0, most},
                             {"compliance", turns ? "the give in rad/(N m)" : "the give in mm/N",
                              axis.compliance * (turns ? 1 : 1000), 0, softest}});
}

MaybeError check_racing_joint(const PartSpec& part) {
  for (std::size_t i = 0; i < part.joint->axes.size(); ++i) {
    if (part.joint->axes[i].locked) continue;
    if (auto error = check_racing_axis(part.joint->axes[i], i >= 3)) {
      return error->within("joint." + std::string(joint_axis_names[i]));
    }
  }
  const double mass = make_compound_shape(part.shapes, part.material, part.mass, {}, 1)->mass.mass;
  return first_broken_limit({{"mass", "the mass in g of this jointed part", 1000 * mass,
                              1000 * race_constant("CAR_MIN_JOINTED_MASS"), no_most}});
}

/// Every joint pulls on it, so it may be no lighter than a jointed part.
MaybeError check_held_mass(const CarSpec& car) {
  const auto is_jointed = [](const PartSpec& part) { return part.joint.has_value(); };
  if (std::ranges::none_of(car.parts, is_jointed)) return std::nullopt;
  const std::size_t chassis = build_car_model(car)->chassis;
  const double mass = build_car_model(car, 1, chassis)->model.primary.mass;
  return first_broken_limit({{"parts", "the mass in g of the chassis and the parts fixed to it",
                              1000 * mass, 1000 * race_constant("CAR_MIN_JOINTED_MASS"), no_most}});
}

double constraints_of(const PartJoint& joint) {
  double count = 0;
  for (const AxisSpec& axis : joint.axes)
    count += axis.locked ? 1 : axis.drive.index() == 0 ? 2 : 3;
  return count;
}

}  // namespace

MaybeError check_tuning_limits(const CarSpec& car) {
  double limbs = 0;
  double constraints = 0;
  Aero air;
  for (const PartSpec& part : car.parts) {
    if (part.aero) {
      // The air would push on a lever of any length, outside the size that the rules allow.
      if (part.shapes.empty()) {
        return Error{item_path("parts", part.name) + ".shapes",
                     "in a race, a part that has aero needs at least one"};
      }
      air.drag_area += part.aero->drag_area;
      air.downforce_area += std::abs(part.aero->downforce_area);
    }
    if (!part.joint) continue;
    if (auto error = check_racing_joint(part)) return error->within(item_path("parts", part.name));
    if (!is_limb(part)) continue;
    ++limbs;
    constraints += constraints_of(*part.joint);
  }
  if (auto error = check_held_mass(car)) return error;
  constexpr double most_area = race_constant("CAR_MAX_AIR_AREA");
  return first_broken_limit(
      {{"parts", "the number of jointed parts that touch things", limbs, 0,
        race_constant("CAR_MAX_LIMBS")},
       {"parts", "the number of their locked axes, limits and drives", constraints, 0,
        race_constant("CAR_MAX_LIMB_CONSTRAINTS")},
       {"parts", "the sum of drag_area in m2", air.drag_area, 0, most_area},
       {"parts", "the sum of downforce_area in m2", air.downforce_area, 0, most_area}});
}

}  // namespace pitwall
