#include "sim/vehicle/car_model.hpp"

#include "sim/dynamics/compound_shape.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/math/name_order.hpp"
#include "sim/vehicle/part_joints.hpp"
#include "sim/vehicle/power.hpp"
#include "sim/vehicle/vehicle_constants.hpp"

namespace pitwall {
namespace {

bool is_wheel(const PartSpec& part) {
  return part.type == PartType::tire || part.type == PartType::roller ||
         std::holds_alternative<Blade>(part.weapon);
}

bool is_armed(const PartSpec& part) { return part.weapon.index() != 0; }

MaybeError check_weapon(const Weapon& weapon) {
  if (const auto* blade = std::get_if<Blade>(&weapon)) {
    return first_error({check_range("blade.torque_nm", blade->torque_nm, 0, 1e3),
                        check_range("blade.top_spin_rad_s", blade->top_spin_rad_s, 0, max_speed)});
  }
  if (const auto* ram = std::get_if<Ram>(&weapon)) {
    return first_error({check_range("ram.stroke", ram->stroke, 0.001, 10),
                        check_range("ram.force_n", ram->force_n, 0, 1e4),
                        check_range("ram.speed_mps", ram->speed_mps, 0, 1e3)});
  }
  if (const auto* gun = std::get_if<Launcher>(&weapon)) {
    return first_error({check_range("launcher.dart_mass", gun->dart_mass, 1e-4, 10),
                        check_range("launcher.dart_radius", gun->dart_radius, 0.001, 1),
                        check_range("launcher.muzzle_speed_mps", gun->muzzle_speed_mps, 0, 1e3)});
  }
  return std::nullopt;
}

MaybeError check_aero(const std::optional<Aero>& aero) {
  if (!aero) return std::nullopt;
  return first_error({check_range("aero.drag_area", aero->drag_area, 0, 1),
                      check_range("aero.downforce_area", aero->downforce_area, -1, 1)});
}

MaybeError check_part(const PartSpec& part) {
  if (is_armed(part) && part.type != PartType::weapon) {
    return Error{"type", "must be weapon for a blade, a ram or a launcher"};
  }
  if (is_wheel(part) && !part.chassis_mount) {
    return Error{"chassis_mount", is_armed(part)
                                      ? "is missing: a blade hinges there, about its +X"
                                      : "is missing: a tire or roller hinges there, about its +X"};
  }
  if ((is_wheel(part) || is_armed(part) || part.type == PartType::chassis) && part.shapes.empty()) {
    return Error{"shapes", "a chassis, tire, roller or working weapon needs at least one"};
  }
  return first_error({within("chassis_mount", check_pose(part.chassis_mount.value_or(Pose{}))),
                      within("part_mount", check_pose(part.part_mount)),
                      check_range("drive_impulse_ns", part.drive_impulse_ns, 0, 1e3),
                      check_range("surface_top_speed_mps", part.surface_top_speed_mps, 0, 1e3),
                      check_range("toughness_j", part.toughness_j, 0.001, 1e9),
                      check_range("charge", part.charge, 0, 1e6), check_weapon(part.weapon),
                      check_power(part), check_aero(part.aero)});
}

MaybeError check_counts(const CarSpec& car) {
  const auto count = [&](PartType type) {
    return std::ranges::count(car.parts, type, &PartSpec::type);
  };
  const auto wrong = [](const std::string& rule, std::ptrdiff_t found) {
    return Error{"parts", "a car has " + rule + ", not " + std::to_string(found)};
  };
  if (count(PartType::chassis) != 1) return wrong("one chassis", count(PartType::chassis));
  if (count(PartType::motor) > 1) return wrong("one motor at most", count(PartType::motor));
  if (const auto armed = std::ranges::count_if(car.parts, is_armed); armed > 1) {
    return wrong("one blade, ram or launcher at most", armed);
  }
  if (const auto wheels = std::ranges::count_if(car.parts, is_wheel);
      wheels > std::ptrdiff_t{max_wheels}) {
    return wrong(std::to_string(max_wheels) + " tires and rollers at most", wheels);
  }
  return check_part_joints(car);
}

MaybeError add_part(const PartSpec& part, std::size_t index, CarModel& car) {
  if (auto error = check_part(part)) return error;
  Model& model = car.model;
  const Pose mount = normalized(part.chassis_mount.value_or(Pose{}));
  const Pose placement = mount * inverse(normalized(part.part_mount));
  auto compound =
      make_compound_shape(part.shapes, part.material, part.mass, placement, model.scale);
  if (!compound) return compound.error();

  CarModel::Part& placed = car.parts[index];
  placed.pose = {placement.position * model.scale, placement.rotation};
  if (part.aero) {
    constexpr double pressure = vehicle_constant("AIR_DENSITY") / 2;
    const double factor = pressure * squared(model.scale);
    model.foils.push_back({part.shapes.empty() ? placed.pose.position : compound->mass.centre,
                           part.aero->drag_area * factor, part.aero->downforce_area * factor});
  }
  if (is_armed(part)) {
    car.weapon = index;
    car.weapon_mount = mount;
    car.muzzle = compound->mass.centre;
  }
  if (std::holds_alternative<Ram>(part.weapon)) {
    for (Collider& collider : compound->colliders) collider.part = static_cast<int>(index);
    car.weapon_body = {
        .primary = compound->mass, .colliders = compound->colliders, .scale = model.scale};
    return std::nullopt;
  }
  if (is_wheel(part)) {
    placed.wheel = static_cast<int>(model.wheels.size());
    model.wheels.push_back({mount.position * model.scale, rotate(mount.rotation, {1, 0, 0}),
                            compound->mass, is_armed(part)});
    car.wheel_parts.push_back(index);
  } else if (is_weight(part)) {
    placed.weight = static_cast<int>(model.weights.size());
    model.weights.push_back(weight_of(*part.joint, mount.rotation, compound->mass));
  } else {
    model.primary = model.primary + compound->mass;
  }
  for (Collider& collider : compound->colliders) {
    collider.wheel = placed.wheel;
    collider.hidden = placed.weight != none;
    collider.part = static_cast<int>(index);
    model.colliders.push_back(std::move(collider));
  }
  return std::nullopt;
}

void complete_weapon(const Weapon& weapon, CarModel& car) {
  Model& body = car.weapon_body;
  if (std::holds_alternative<Ram>(weapon)) {
    car.without_ram = complete_model(car.model);
    car.model.primary = car.model.primary + body.primary;
    car.model.colliders.insert(car.model.colliders.end(), body.colliders.begin(),
                               body.colliders.end());
    body = complete_model(std::move(body));
  } else if (const auto* launcher = std::get_if<Launcher>(&weapon)) {
    const std::array ball{Shape{{}, Sphere{launcher->dart_radius}}};
    CompoundShape dart = *make_compound_shape(ball, *find_material("steel"), launcher->dart_mass,
                                              {}, car.model.scale);
    dart.colliders[0].part = static_cast<int>(*car.weapon);
    body = complete_model({.primary = dart.mass, .colliders = std::move(dart.colliders)});
  }
}

}  // namespace

Result<CarModel> build_car_model(const CarSpec& car, double scale,
                                 std::optional<std::size_t> carrier) {
  if (auto error = check_counts(car)) return *error;
  auto order = order_by_name("parts", car.parts);
  if (!order) return order.error();
  CarModel built{.model = {.scale = scale}, .by_name = *order};
  built.parts.resize(car.parts.size());
  for (const std::size_t index : *order) {
    if (car.parts[index].type == PartType::chassis) built.chassis = index;
    if (car.parts[index].type == PartType::motor) built.motor = index;
    if (carrier && carrier_of(car, index) != *carrier) continue;
    if (auto error = add_part(car.parts[index], index, built)) {
      return error->within(item_path("parts", car.parts[index].name));
    }
  }
  if (auto error = check_power(car)) return *error;
  if (built.weapon) complete_weapon(car.parts[*built.weapon].weapon, built);
  built.model = complete_model(std::move(built.model));
  return built;
}

Result<CarMeasures> measure_car(const CarSpec& car) {
  const StandardFloatMode mode;
  const auto built = build_car_model(car);
  if (!built) return built.error();
  const Model& model = built->model;
  return CarMeasures{model.mass, model.origin, model.origin + model.bounds.lower,
                     model.origin + model.bounds.upper};
}

MotorRating rate_motor(const CarSpec& car) {
  const StandardFloatMode mode;
  const auto built = build_car_model(car);
  if (!built || !built->motor) return {};
  const PartSpec& motor = car.parts[*built->motor];
  if (!motor.electric) return {motor.drive_impulse_ns, motor.surface_top_speed_mps};
  const PowerUnit unit(car);
  MotorRating rating;
  for (const std::size_t index : built->wheel_parts) {
    if (!is_driven(car.parts[index])) continue;
    const double radius = built->model.wheels[built->parts[index].wheel].radius;
    rating = {std::max(rating.drive_impulse_ns, unit.stall_torque() / radius / frames_per_second),
              std::max(rating.surface_top_speed_mps, unit.free_rate() * radius)};
  }
  return rating;
}

Quat roller_rotation(double thrust) {
  const StandardFloatMode mode;
  return rotation_by({-thrust, 0, 0}) * rotation_by({0, 0, pi / 2});
}

}  // namespace pitwall
