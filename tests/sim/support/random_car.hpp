#pragma once

#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

/// A mirror-symmetric car with round wheels and rollers front and rear, of a seeded size, mass and
/// motor. Its frame rests 16 mm above the ground.
inline CarSpec random_sound_car(Dice& dice) {
  CarSpec car = plain_car();
  const double width = dice.between(1, 1.3);
  const double length = dice.between(0.95, 1.3);
  const double weight = dice.between(0.5, 2.3);
  const double tire_radius = dice.between(0.012, 0.018);
  const double tire_width = dice.between(0.004, 0.012);
  const double roller_radius = dice.between(0.007, 0.01);
  for (PartSpec& each : car.parts) {
    Vec3& at = each.chassis_mount->position;
    at = {at.x * width, at.y, at.z * length};
    if (each.type == PartType::tire) {
      each.shapes = {cylinder(tire_radius, tire_width)};
      at.y = tire_radius - 0.016;
    } else if (each.type == PartType::roller) {
      each.shapes = {cylinder(roller_radius, 0.004)};
    } else {
      each.mass = *each.mass * weight;
    }
  }
  part(car, "battery").chassis_mount->position.z = dice.between(-0.02, 0.02);
  part(car, "motor").drive_impulse_ns = dice.between(0.01, 0.04) * weight;
  part(car, "motor").surface_top_speed_mps = dice.between(2, 8);
  return car;
}

}  // namespace pitwall::test
