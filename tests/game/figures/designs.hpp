#pragma once

#include "tests/game/garage.hpp"

// The cars that the balance figures search among. Each is a built-in one, rebuilt to a few numbers.
namespace pitwall::garage {

struct Design {
  bool electric = false;  ///< If so it starts from `kit`, and else from `control`.
  double mass = 0.26;
  double top_speed = 4;
  double budget_share = 0.9;  ///< Of the acceleration that the class allows at that speed.
  double length = 1;          ///< These five are factors.
  double width = 1;
  double wheelbase = 1;
  double tire_size = 1;
  double wheel_mass = 1;
  double ballast_height = 0;
  double front_friction = 1.2;
  double rear_friction = 1.2;
  double rolling_resistance = 1.2;
  double roller_resistance = 0.9;
  double gear_ratio = 4;  ///< These two are for an electric car.
  double thrust_deg = 5;
};

inline Design kit_design() {
  return {.electric = true,
          .mass = sure(measure_car(car("kit"))).mass,
          .front_friction = 0.6,
          .rear_friction = 0.6,
          .rolling_resistance = 0.9};
}

inline void reshape(PartSpec& part, const Design& design) {
  const bool is_tire = part.type == PartType::tire;
  const auto stretch = [&](Vec3& point) {
    point.x *= design.width;
    point.z *= design.length * (is_tire ? design.wheelbase : 1);
  };
  if (part.chassis_mount) stretch(part.chassis_mount->position);
  for (Shape& shape : part.shapes) {
    if (auto* box = std::get_if<Box>(&shape.geometry)) stretch(box->size);
    if (auto* wheel = std::get_if<Cylinder>(&shape.geometry)) {
      wheel->radius *= is_tire ? design.tire_size : design.width;
    }
  }
  if (part.type == PartType::battery) part.chassis_mount->position.y += design.ballast_height;
}

/// It takes for nothing what the class gives for nothing: a full battery, and a shell with no drag.
inline CarSpec build(const Design& design, const CarClass& limits) {
  static const CarSpec simple = car("control");
  static const CarSpec electric = car("kit");
  CarSpec spec = design.electric ? electric : simple;
  const double scale = design.mass / sure(measure_car(spec)).mass;
  for (PartSpec& part : spec.parts) {
    reshape(part, design);
    const bool is_wheel = part.type == PartType::tire || part.type == PartType::roller;
    if (part.mass) *part.mass *= scale * (is_wheel ? design.wheel_mass : 1);
    part.aero.reset();
    const bool is_front = part.chassis_mount && part.chassis_mount->position.z < 0;
    if (part.type == PartType::tire) {
      part.material.friction = is_front ? design.front_friction : design.rear_friction;
      part.material.rolling_resistance = design.rolling_resistance;
    } else if (part.type == PartType::roller) {
      part.material.rolling_resistance = design.roller_resistance;
      if (design.electric && is_front) {
        part.chassis_mount->rotation = roller_rotation(radians(design.thrust_deg));
      }
    } else if (part.type == PartType::battery) {
      part.charge = static_cast<std::uint32_t>(*limits.max_charge);
    }
  }
  PartSpec& motor = *std::ranges::find(spec.parts, PartType::motor, &PartSpec::type);
  if (motor.electric) {
    motor.electric->gear_ratio = design.gear_ratio;
    return spec;
  }
  const double acceleration =
      *limits.budget_acceleration_mps2 * (1 - design.top_speed / *limits.budget_top_speed_mps);
  motor.surface_top_speed_mps = design.top_speed;
  motor.drive_impulse_ns = std::min(
      design.budget_share * acceleration * sure(measure_car(spec)).mass / frames_per_second,
      *limits.max_drive_impulse_ns);
  return spec;
}

}  // namespace pitwall::garage
