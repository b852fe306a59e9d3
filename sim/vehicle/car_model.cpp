#include "sim/vehicle/car_model.hpp"

#include "sim/dynamics/compound_shape.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/math/name_order.hpp"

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
                      check_range("charge", part.charge, 0, 1e6), check_weapon(part.weapon)});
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
  return std::nullopt;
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
  } else {
    model.primary = model.primary + compound->mass;
  }
  for (Collider& collider : compound->colliders) {
    collider.wheel = placed.wheel;
    collider.part = static_cast<int>(index);
    model.colliders.push_back(std::move(collider));
  }
  if (part.type == PartType::chassis) car.chassis = index;
  if (part.type == PartType::motor) car.motor = index;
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

Result<CarModel> build_car_model(const CarSpec& car, double scale) {
  if (auto error = check_counts(car)) return *error;
  auto order = order_by_name("parts", car.parts);
  if (!order) return order.error();
  CarModel built{.model = {.scale = scale}, .by_name = *order};
  built.parts.resize(car.parts.size());
  for (const std::size_t index : *order) {
    if (auto error = add_part(car.parts[index], index, built)) {
      return error->within(item_path("parts", car.parts[index].name));
    }
  }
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

}  // namespace pitwall
