#include <algorithm>

#include "pitwall/sim/race.hpp"
#include "sim/collision/separation.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/race/car_class.hpp"
#include "sim/race/limit.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/race/tuning_limits.hpp"
#include "sim/vehicle/car_model.hpp"

namespace pitwall {
namespace {

constexpr double boost_speed_margin = race_constant("CAR_BOOST_SPEED_MARGIN");

/// The widest class that there can be.
CarClass simulated_class() {
  return {.min_mass = race_constant("CAR_MIN_MASS"),
          .max_mass = race_constant("CAR_MAX_MASS"),
          .max_length = race_constant("CAR_MAX_LENGTH"),
          .max_width = race_constant("CAR_MAX_WIDTH"),
          .max_height = race_constant("CAR_MAX_HEIGHT"),
          .max_rollers = race_constant("CAR_MAX_ROLLERS"),
          .max_drive_impulse_ns = race_constant("CAR_MAX_DRIVE_IMPULSE_NS"),
          .max_top_speed_mps = race_constant("CAR_MAX_TOP_SPEED_MPS"),
          .max_friction = race_constant("CAR_MAX_FRICTION"),
          .max_blade_torque_nm = race_constant("CAR_MAX_BLADE_TORQUE_NM"),
          .max_blade_spin_rad_s = race_constant("CAR_MAX_BLADE_SPIN_RAD_S"),
          .max_ram_stroke = race_constant("CAR_MAX_RAM_STROKE"),
          .max_ram_force_n = race_constant("CAR_MAX_RAM_FORCE_N"),
          .max_ram_speed_mps = race_constant("CAR_MAX_RAM_SPEED_MPS"),
          .max_dart_mass = race_constant("CAR_MAX_DART_MASS"),
          .max_dart_radius = race_constant("CAR_MAX_DART_RADIUS"),
          .max_dart_speed_mps = race_constant("CAR_MAX_DART_SPEED_MPS")};
}

MaybeError check_part_limits(const PartSpec& part) {
  // Such a mass could hang anywhere, outside the size that the rules allow.
  if (part.shapes.empty() && part.mass.value_or(0) != 0) {
    return Error{"shapes", "in a race, a part that has mass needs at least one"};
  }
  return first_broken_limit(
      {{"shapes", "the number of shapes", static_cast<double>(part.shapes.size()), 0,
        race_constant("CAR_MAX_PART_SHAPES")}});
}

/// The step is cut finer the faster a corner turns, which every car nearby pays for.
MaybeError check_faceted_wheels(const CarSpec& car, const CarModel& built, double boost = 1,
                                double margin = 1) {
  const double top_speed = rate_motor(car).surface_top_speed_mps * boost;
  for (const Collider& collider : built.model.drawn_colliders()) {
    const PartSpec& part = car.parts[collider.part];
    if (!collider.turns || part.type == PartType::weapon) continue;
    if (auto error = first_broken_limit(
            {{"parts[" + part.name + "]", "it is not round, and its spin at top speed in rad/s",
              top_speed / built.model.wheels[collider.wheel].radius, 0,
              race_constant("CAR_MAX_FACETED_SPIN_RAD_S") * margin}})) {
      error->cause += "; a cylinder on its hinge may spin at any speed";
      return error;
    }
  }
  return std::nullopt;
}

/// A body of next to no mass under a whole car takes every iteration that the solver has.
MaybeError check_moving_masses(const CarSpec& car, const CarModel& built) {
  const auto check = [&](std::size_t part, double mass) {
    return first_broken_limit(
        {{"parts[" + car.parts[part].name + "].mass", "the mass in g of this moving part",
          1000 * mass, 1000 * race_constant("CAR_MIN_MOVING_MASS"), no_most}});
  };
  for (std::size_t wheel = 0; wheel < built.wheel_parts.size(); ++wheel) {
    if (auto error = check(built.wheel_parts[wheel], built.model.wheels[wheel].mass.mass)) {
      return error;
    }
  }
  const bool has_ram = built.weapon && std::holds_alternative<Ram>(car.parts[*built.weapon].weapon);
  return has_ram ? check(*built.weapon, built.weapon_body.mass) : std::nullopt;
}

/// Wheels in one place all touch whatever one of them does, which multiplies the contacts.
MaybeError check_wheel_overlaps(const CarSpec& car, const CarModel& built) {
  const auto rolls = [&](const Collider& collider) {
    return collider.wheel != none && car.parts[collider.part].type != PartType::weapon;
  };
  for (const Collider& a : built.model.drawn_colliders()) {
    for (const Collider& b : built.model.drawn_colliders()) {
      if (!rolls(a) || !rolls(b) || b.wheel >= a.wheel || !a.bounds.overlaps(b.bounds)) continue;
      const double gap = separate(Solid(a.convex, a.frame), Solid(b.convex, b.frame), 0).gap;
      if (auto error = first_broken_limit(
              {{"parts[" + car.parts[a.part].name + "].chassis_mount",
                "it is inside \"" + car.parts[b.part].name + "\", and the depth in mm",
                1000 * std::max(-gap, 0.0), 0, 1000 * race_constant("CAR_MAX_WHEEL_OVERLAP")}})) {
        return error;
      }
    }
  }
  return std::nullopt;
}

/// Eight cars as thin as pencils would pack so tightly that each wheel met every other car.
MaybeError check_tire_span(const CarSpec& car, const CarModel& built) {
  Bounds tires;
  for (const Collider& collider : built.model.drawn_colliders()) {
    if (car.parts[collider.part].type == PartType::tire) tires.add(collider.bounds);
  }
  return first_broken_limit({{"parts", "the width across the tires in mm", 2000 * tires.half().x,
                              1000 * race_constant("CAR_MIN_TIRE_SPAN"), no_most}});
}

/// Rules may give a slow car a strong boost, but take none past what the fastest can reach.
MaybeError check_boosted(const CarSpec& car, const BoostRules& boost) {
  const CarModel built = *build_car_model(car);
  if (!built.motor) return std::nullopt;
  const PartSpec& motor = car.parts[*built.motor];
  const MaybeError error = first_broken_limit({
      {"drive_impulse_ns", "the impulse times skills.boost.impulse_factor",
       motor.drive_impulse_ns * boost.impulse_factor, 0,
       race_constant("CAR_MAX_DRIVE_IMPULSE_NS") * race_constant("CAR_BOOST_IMPULSE_MARGIN")},
      {"surface_top_speed_mps", "the top speed times skills.boost.top_speed_factor",
       motor.surface_top_speed_mps * boost.top_speed_factor, 0,
       race_constant("CAR_MAX_TOP_SPEED_MPS") * boost_speed_margin},
  });
  if (error) return error->within(item_path("parts", motor.name));
  if (auto electric = check_electric_motor(
          car,
          race_constant("CAR_MAX_DRIVE_IMPULSE_NS") * race_constant("CAR_BOOST_IMPULSE_MARGIN"),
          race_constant("CAR_MAX_FREE_SPEED_MPS") * boost_speed_margin,
          {boost.impulse_factor, boost.top_speed_factor}, "a race")) {
    return electric;
  }
  return check_faceted_wheels(car, built, boost.top_speed_factor, boost_speed_margin);
}

}  // namespace

MaybeError check_race_limits(const CarSpec& car) {
  const StandardFloatMode float_mode;
  const Result<CarMeasures> measures = measure_car(car);
  if (!measures) return measures.error();

  if (auto error = check_class_figures(car, *measures, simulated_class(), "a race")) return error;

  double shapes = 0;
  double hull_vertices = 0;
  for (const PartSpec& part : car.parts) {
    if (auto error = check_part_limits(part)) return error->within("parts[" + part.name + "]");
    for (const Shape& shape : part.shapes) {
      ++shapes;
      if (const auto* hull = std::get_if<Hull>(&shape.geometry)) {
        hull_vertices += static_cast<double>(hull->vertices.size());
      }
    }
  }
  const CarModel built = *build_car_model(car);
  if (auto error = check_faceted_wheels(car, built)) return error;
  const auto count = [&](PartType type) {
    return static_cast<double>(std::ranges::count(car.parts, type, &PartSpec::type));
  };
  MaybeError whole = first_broken_limit({
      {"parts", "the number of parts", static_cast<double>(car.parts.size()), 0,
       race_constant("CAR_MAX_PARTS")},
      {"parts", "the number of tires", count(PartType::tire), race_constant("CAR_TIRES"),
       race_constant("CAR_TIRES")},
      {"parts", "the number of motors", count(PartType::motor), 0, race_constant("CAR_MAX_MOTORS")},
      {"parts", "the number of shapes", shapes, 0, race_constant("CAR_MAX_SHAPES")},
      {"parts", "the number of hull vertices", hull_vertices, 0,
       race_constant("CAR_MAX_HULL_VERTICES")},
  });
  if (whole) return whole;
  return first_error(
      {check_moving_masses(car, built), check_wheel_overlaps(car, built),
       check_tire_span(car, built), check_tuning_limits(car),
       check_electric_motor(car, race_constant("CAR_MAX_DRIVE_IMPULSE_NS"),
                            race_constant("CAR_MAX_FREE_SPEED_MPS"), {1, 1}, "a race")});
}

MaybeError check_race_limits(const CarSpec& car, const Rules& rules) {
  const StandardFloatMode float_mode;
  if (auto error = check_race_limits(car)) return error;
  if (rules.skills.has(Skill::boost)) {
    if (auto error = check_boosted(car, rules.skills.boost)) return error;
  }
  if (!rules.car_class.enabled) return std::nullopt;
  const std::string who = "the class of \"" + rules.name + "\"";
  MaybeError error = first_error(
      {check_class_figures(car, *measure_car(car), rules.car_class, who),
       check_electric_motor(car, rules.car_class.max_drive_impulse_ns,
                            rules.car_class.max_top_speed_mps, {1, 1}, who),
       check_class_motor(car, *measure_car(car), rules.car_class, who),
       check_class_tuning(car, rules.car_class, who), check_class_tire_pairs(car, rules, who),
       check_class_parts(car, rules.car_class, who)});
  if (error) error->cause += "; the rules \"open\" have no class";
  return error;
}

}  // namespace pitwall
