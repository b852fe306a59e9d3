#include "sim/race/car_class.hpp"

#include <algorithm>

#include "sim/math/checks.hpp"
#include "sim/race/limit.hpp"
#include "sim/race/skills.hpp"
#include "sim/vehicle/car_model.hpp"
#include "sim/vehicle/part_joints.hpp"
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

RaceLimit at_most(std::string field, std::string what, double value, CarClass::Limit most) {
  return {std::move(field), std::move(what), value, 0, most.value_or(no_most)};
}

MaybeError check_weapon_figures(const Weapon& weapon, const CarClass& limits,
                                const std::string& who) {
  if (const auto* blade = std::get_if<Blade>(&weapon)) {
    return first_broken_limit(
        {at_most("blade.torque_nm", "the torque", blade->torque_nm, limits.max_blade_torque_nm),
         at_most("blade.top_spin_rad_s", "the spin", blade->top_spin_rad_s,
                 limits.max_blade_spin_rad_s)},
        who);
  }
  if (const auto* ram = std::get_if<Ram>(&weapon)) {
    return first_broken_limit(
        {at_most("ram.stroke", "the stroke", ram->stroke, limits.max_ram_stroke),
         at_most("ram.force_n", "the force", ram->force_n, limits.max_ram_force_n),
         at_most("ram.speed_mps", "the speed", ram->speed_mps, limits.max_ram_speed_mps)},
        who);
  }
  if (const auto* gun = std::get_if<Launcher>(&weapon)) {
    return first_broken_limit(
        {at_most("launcher.dart_mass", "the mass", gun->dart_mass, limits.max_dart_mass),
         at_most("launcher.dart_radius", "the radius", gun->dart_radius, limits.max_dart_radius),
         at_most("launcher.muzzle_speed_mps", "the speed", gun->muzzle_speed_mps,
                 limits.max_dart_speed_mps)},
        who);
  }
  return std::nullopt;
}

/// One that points backwards, or a blade that lies flat against a wall, would drive the car.
MaybeError check_weapon_turn(const PartSpec& part, CarClass::Limit most_deg,
                             const std::string& who) {
  if (part.weapon.index() == 0 || !most_deg || !part.chassis_mount) return std::nullopt;
  const Quat turn = normalized(*part.chassis_mount).rotation;
  const double half = arctangent(length(Vec3{turn.x, turn.y, turn.z}), std::abs(turn.w));
  return first_broken_limit({at_most("chassis_mount.rotation", "the weapon's turn in degrees",
                                     degrees(2 * half), most_deg)},
                            who);
}

MaybeError check_part_figures(const PartSpec& part, const CarClass& limits,
                              const std::string& who) {
  if (auto error = check_weapon_figures(part.weapon, limits, who)) return error;
  if (auto error = check_weapon_turn(part, limits.max_weapon_turn_deg, who)) return error;
  const bool is_tire = part.type == PartType::tire;
  return first_broken_limit(
      {{"material.rolling_resistance", "the rolling resistance", part.material.rolling_resistance,
        is_tire ? limits.min_rolling_resistance.value_or(0) : 0, no_most},
       at_most("material.friction", "the friction", part.material.friction, limits.max_friction),
       at_most("toughness_j", "the toughness", part.toughness_j, limits.max_toughness_j),
       at_most("drive_impulse_ns", "the impulse", part.drive_impulse_ns,
               limits.max_drive_impulse_ns),
       at_most("surface_top_speed_mps", "the top speed", part.surface_top_speed_mps,
               limits.max_top_speed_mps)},
      who);
}

/// About the centre of mass.
Bounds part_bounds(const CarModel& built, std::size_t part) {
  Bounds bounds;
  for (const Collider& collider : built.model.drawn_colliders()) {
    if (static_cast<std::size_t>(collider.part) == part) bounds.add(collider.bounds);
  }
  return bounds;
}

/// The centre of mass may be 2 mm off their middle. The least step in height would unload one.
bool are_a_pair(const CarSpec& car, const CarModel& built, std::size_t a, std::size_t b) {
  const auto mirrors = [](Vec3 left, Vec3 right) {
    return std::abs(left.x + right.x) <= 2 * 0.002 && std::abs(left.y - right.y) <= 1e-6 &&
           std::abs(left.z - right.z) <= 1e-6;
  };
  const Bounds one = part_bounds(built, a);
  const Bounds other = part_bounds(built, b);
  return a != b && car.parts[b].type == car.parts[a].type && car.parts[a].on == car.parts[b].on &&
         car.parts[a].material.friction == car.parts[b].material.friction &&
         mirrors(one.lower, {other.upper.x, other.lower.y, other.lower.z}) &&
         mirrors(one.upper, {other.lower.x, other.upper.y, other.upper.z});
}

/// Clearance is measured from the bottom of the lowest tire.
MaybeError check_stance(const CarSpec& car, const CarMeasures& measures, const CarClass& limits,
                        const std::string& who) {
  if (!limits.min_clearance && !limits.min_tire_diameter && !limits.max_tire_diameter)
    return std::nullopt;
  const Result<CarModel> built = build_car_model(car);
  if (!built) return built.error();
  for (std::size_t index = 0; index < car.parts.size(); ++index) {
    const Bounds bounds = part_bounds(*built, index);
    if (bounds.lower.y > bounds.upper.y) continue;
    const std::string field = item_path("parts", car.parts[index].name);
    const double clearance = built->model.origin.y + bounds.lower.y - measures.lower.y;
    const RaceLimit limit =
        car.parts[index].type == PartType::tire
            ? RaceLimit{field, "its diameter in mm", 2000 * bounds.half().y,
                        1000 * limits.min_tire_diameter.value_or(0),
                        1000 * limits.max_tire_diameter.value_or(1)}
            : RaceLimit{field, "its clearance in mm", 1000 * std::max(clearance, 0.0),
                        1000 * limits.min_clearance.value_or(0), no_most};
    if (auto error = first_broken_limit({limit}, who)) return error;
  }
  return std::nullopt;
}

/// What a part is, wherever it is fitted and whatever it is called.
std::vector<std::uint8_t> design_of(PartSpec part) {
  part.name.clear();
  part.chassis_mount.reset();
  part.part_mount = {};
  part.on.reset();
  return part_bytes(part);
}

}  // namespace

MaybeError check_electric_motor(const CarSpec& car, CarClass::Limit max_impulse_ns,
                                CarClass::Limit max_speed_mps, MotorRating boost,
                                const std::string& who) {
  for (const PartSpec& part : car.parts) {
    if (!part.electric) continue;
    const MotorRating rating = rate_motor(car);
    const std::string field = item_path("parts", part.name) + ".electric";
    const std::string how = boost.drive_impulse_ns == 1 && boost.surface_top_speed_mps == 1
                                ? ", through its gears and tires"
                                : ", under a boost";
    return first_broken_limit(
        {at_most(field, "the impulse in N s that it gives in a frame at a stall" + how + ",",
                 rating.drive_impulse_ns * boost.drive_impulse_ns, max_impulse_ns),
         at_most(field, "its speed in m/s with no load" + how + ",",
                 rating.surface_top_speed_mps * boost.surface_top_speed_mps, max_speed_mps)},
        who);
  }
  return std::nullopt;
}

MaybeError check_class_figures(const CarSpec& car, const CarMeasures& measures,
                               const CarClass& limits, const std::string& who) {
  for (const PartSpec& part : car.parts) {
    if (auto error = check_part_figures(part, limits, who)) {
      return error->within(item_path("parts", part.name));
    }
  }
  const auto milli = [](CarClass::Limit limit) { return limit ? 1000 * *limit : no_most; };
  const auto rollers = std::ranges::count(car.parts, PartType::roller, &PartSpec::type);
  const Vec3 size_mm = (measures.upper - measures.lower) * 1000;
  const std::string metres = "; files are in metres, so were these millimetres?";
  const MaybeError error = first_broken_limit(
      {at_most("parts", "the number of rollers", static_cast<double>(rollers), limits.max_rollers),
       at_most("parts", "the charge of the batteries", Skills(car).state().charge,
               limits.max_charge),
       {"parts", "the car's length in mm", size_mm.z, 0, milli(limits.max_length), metres},
       {"parts", "the car's width in mm", size_mm.x, 0, milli(limits.max_width), metres},
       {"parts", "the car's height in mm", size_mm.y, 0, milli(limits.max_height), metres},
       {"parts", "the car's mass in g", 1000 * measures.mass, 1000 * limits.min_mass.value_or(0),
        milli(limits.max_mass), "; files are in kilograms, so were these grams?"}},
      who);
  return error ? error : check_stance(car, measures, limits, who);
}

MaybeError check_class_motor(const CarSpec& car, const CarMeasures& measures,
                             const CarClass& limits, const std::string& who) {
  const auto motor = std::ranges::find(car.parts, PartType::motor, &PartSpec::type);
  if (motor == car.parts.end()) return std::nullopt;
  const std::string field = item_path("parts", motor->name);
  const auto [impulse, top_speed] = rate_motor(car);
  const double acceleration = impulse * frames_per_second / measures.mass;
  if (motor->electric) {
    const auto chip = std::ranges::find(car.parts, PartType::chip, &PartSpec::type);
    if (chip != car.parts.end() && !limits.electric_skills) {
      return Error{item_path("parts", chip->name),
                   who + " allows no chip in a car with an electric motor"};
    }
    // It peaks at half the stall's force and half the free speed.
    return first_broken_limit(
        {at_most(field + ".electric", "its peak power in W for each kg of the car",
                 acceleration * top_speed / 4, limits.max_electric_power_w_kg)},
        who);
  }
  const double speed_share = top_speed / limits.budget_top_speed_mps.value_or(no_most);
  if (auto error = first_broken_limit({at_most(field + ".surface_top_speed_mps", "the top speed",
                                               top_speed, limits.budget_top_speed_mps)},
                                      who)) {
    return error;
  }
  if (!limits.budget_acceleration_mps2) return std::nullopt;
  MaybeError error = first_broken_limit(
      {at_most(field + ".drive_impulse_ns", "the impulse", impulse,
               std::max(1 - speed_share, 0.0) * *limits.budget_acceleration_mps2 * measures.mass /
                   frames_per_second)},
      who);
  if (error) error->cause += " at this top speed and mass";
  return error;
}

MaybeError check_class_tire_pairs(const CarSpec& car, const Rules& rules, const std::string& who) {
  const bool swerves = std::ranges::any_of(car.parts, [](const PartSpec& part) {
    return part.type == PartType::chip &&
           (part.skills & (skill_bit(Skill::swerve_left) | skill_bit(Skill::swerve_right))) != 0;
  });
  if (!swerves || !rules.skills.has(Skill::swerve_left) || !rules.car_class.budget_top_speed_mps) {
    return std::nullopt;
  }
  const Result<CarModel> built = build_car_model(car);
  if (!built) return built.error();
  for (const std::size_t tire : built->wheel_parts) {
    const auto pairs = [&](std::size_t other) { return are_a_pair(car, *built, tire, other); };
    if (car.parts[tire].type != PartType::tire || std::ranges::any_of(built->wheel_parts, pairs)) {
      continue;
    }
    return Error{item_path("parts", car.parts[tire].name),
                 who +
                     " needs each tire of a car that can swerve to mirror another in friction, "
                     "size and place, with the centre of mass within 2 mm of their middle"};
  }
  return std::nullopt;
}

MaybeError check_class_tuning(const CarSpec& car, const CarClass& limits, const std::string& who) {
  double downforce_area = 0;
  for (const PartSpec& part : car.parts) {
    if (part.aero) downforce_area += std::abs(part.aero->downforce_area);
  }
  const auto limbs = static_cast<double>(std::ranges::count_if(car.parts, is_limb));
  return first_broken_limit(
      {at_most("parts", "the sum of downforce_area in m2", downforce_area,
               limits.max_downforce_area),
       at_most("parts", "the number of jointed parts that touch things", limbs, limits.max_limbs)},
      who);
}

MaybeError check_class_parts(const CarSpec& car, const CarClass& limits, const std::string& who) {
  for (const PartSpec& part : car.parts) {
    const std::vector<std::uint8_t> design = design_of(part);
    std::string choices;
    bool listed = false;
    for (const PartSpec& allowed : limits.parts) {
      if (allowed.type != part.type) continue;
      choices += (choices.empty() ? "\"" : ", \"") + allowed.name + "\"";
      listed = listed || design_of(allowed) == design;
    }
    if (listed || choices.empty()) continue;
    return Error{item_path("parts", part.name),
                 "is none of the parts of its type that " + who + " allows: " += choices};
  }
  return std::nullopt;
}

}  // namespace pitwall
