#include <algorithm>

#include "pitwall/sim/race.hpp"
#include "sim/collision/separation.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/race/limit.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/race/skills.hpp"
#include "sim/vehicle/car_model.hpp"

namespace pitwall {
namespace {

MaybeError check_weapon_limits(const Weapon& weapon) {
  if (const auto* blade = std::get_if<Blade>(&weapon)) {
    return first_broken_limit({
        {"blade.torque_nm", "the torque", blade->torque_nm, 0,
         race_constant("CAR_MAX_BLADE_TORQUE_NM")},
        {"blade.top_spin_rad_s", "the spin", blade->top_spin_rad_s, 0,
         race_constant("CAR_MAX_BLADE_SPIN_RAD_S")},
    });
  }
  if (const auto* ram = std::get_if<Ram>(&weapon)) {
    return first_broken_limit({
        {"ram.stroke", "the stroke", ram->stroke, 0, race_constant("CAR_MAX_RAM_STROKE")},
        {"ram.force_n", "the force", ram->force_n, 0, race_constant("CAR_MAX_RAM_FORCE_N")},
        {"ram.speed_mps", "the speed", ram->speed_mps, 0, race_constant("CAR_MAX_RAM_SPEED_MPS")},
    });
  }
  if (const auto* gun = std::get_if<Launcher>(&weapon)) {
    return first_broken_limit({
        {"launcher.dart_mass", "the mass", gun->dart_mass, 0, race_constant("CAR_MAX_DART_MASS")},
        {"launcher.dart_radius", "the radius", gun->dart_radius, 0,
         race_constant("CAR_MAX_DART_RADIUS")},
        {"launcher.muzzle_speed_mps", "the speed", gun->muzzle_speed_mps, 0,
         race_constant("CAR_MAX_DART_SPEED_MPS")},
    });
  }
  return std::nullopt;
}

MaybeError check_part_limits(const PartSpec& part) {
  // Such a mass could hang anywhere, outside the size that the rules allow.
  if (part.shapes.empty() && part.mass.value_or(0) != 0) {
    return Error{"shapes", "in a race, a part that has mass needs at least one"};
  }
  if (auto error = check_weapon_limits(part.weapon)) return error;
  return first_broken_limit({
      {"material.friction", "the friction", part.material.friction, 0,
       race_constant("CAR_MAX_FRICTION")},
      {"toughness_j", "the toughness", part.toughness_j, 0, race_constant("CAR_MAX_TOUGHNESS_J")},
      {"shapes", "the number of shapes", static_cast<double>(part.shapes.size()), 0,
       race_constant("CAR_MAX_PART_SHAPES")},
      {"drive_impulse_ns", "the impulse", part.drive_impulse_ns, 0,
       race_constant("CAR_MAX_DRIVE_IMPULSE_NS")},
      {"surface_top_speed_mps", "the top speed", part.surface_top_speed_mps, 0,
       race_constant("CAR_MAX_TOP_SPEED_MPS")},
  });
}

/// The step is cut finer the faster a corner turns, which every car nearby pays for.
MaybeError check_faceted_wheels(const CarSpec& car, const CarModel& built) {
  const double top_speed = built.motor ? car.parts[*built.motor].surface_top_speed_mps : 0;
  for (const Collider& collider : built.model.drawn_colliders()) {
    const PartSpec& part = car.parts[collider.part];
    if (!collider.turns || part.type == PartType::weapon) continue;
    if (auto error = first_broken_limit(
            {{"parts[" + part.name + "]", "it is not round, and its spin at top speed in rad/s",
              top_speed / built.model.wheels[collider.wheel].radius, 0,
              race_constant("CAR_MAX_FACETED_SPIN_RAD_S")}})) {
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

}  // namespace

MaybeError check_race_limits(const CarSpec& car) {
  const StandardFloatMode float_mode;
  const Result<CarMeasures> measures = measure_car(car);
  if (!measures) return measures.error();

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
  const Vec3 size_mm = (measures->upper - measures->lower) * 1000;
  const std::string metres = "; files are in metres, so were these millimetres?";
  MaybeError whole = first_broken_limit({
      {"parts", "the number of parts", static_cast<double>(car.parts.size()), 0,
       race_constant("CAR_MAX_PARTS")},
      {"parts", "the number of tires", count(PartType::tire), race_constant("CAR_TIRES"),
       race_constant("CAR_TIRES")},
      {"parts", "the number of rollers", count(PartType::roller), 0,
       race_constant("CAR_MAX_ROLLERS")},
      {"parts", "the number of motors", count(PartType::motor), 0, race_constant("CAR_MAX_MOTORS")},
      {"parts", "the charge of the batteries", static_cast<double>(Skills(car).state().charge), 0,
       race_constant("CAR_MAX_CHARGE")},
      {"parts", "the number of shapes", shapes, 0, race_constant("CAR_MAX_SHAPES")},
      {"parts", "the number of hull vertices", hull_vertices, 0,
       race_constant("CAR_MAX_HULL_VERTICES")},
      {"parts", "the car's length in mm", size_mm.z, 0, 1000 * race_constant("CAR_MAX_LENGTH"),
       metres},
      {"parts", "the car's width in mm", size_mm.x, 0, 1000 * race_constant("CAR_MAX_WIDTH"),
       metres},
      {"parts", "the car's height in mm", size_mm.y, 0, 1000 * race_constant("CAR_MAX_HEIGHT"),
       metres},
      {"parts", "the car's mass in g", 1000 * measures->mass, 1000 * race_constant("CAR_MIN_MASS"),
       1000 * race_constant("CAR_MAX_MASS"), "; files are in kilograms, so were these grams?"},
  });
  if (whole) return whole;
  return first_error({check_moving_masses(car, built), check_wheel_overlaps(car, built),
                      check_tire_span(car, built)});
}

}  // namespace pitwall
