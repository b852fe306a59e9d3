// What turns a car's wheels: its motor, its brakes and its blade.
#include "sim/vehicle/vehicle.hpp"

namespace pitwall {

bool Vehicle::motor_works() const { return layout().motor && motor_on_ && works(*layout().motor); }

void Vehicle::set_drives(Scene& scene) const {
  double force = 0;
  double top_speed = 0;
  if (motor_works()) {
    const PartSpec& motor = spec_.parts[*layout().motor];
    force = motor.drive_impulse_ns * state_.controls.impulse * frames_per_second;
    top_speed = motor.surface_top_speed_mps * state_.controls.top_speed;
  }
  const auto is_tire = [&](std::size_t part) { return spec_.parts[part].type == PartType::tire; };
  const auto drives = [&](std::size_t part) { return is_tire(part) && works(part); };
  const auto driven = static_cast<double>(std::ranges::count_if(layout().by_name, drives));

  for (const Carrier& carrier : carriers_) {
    Articulation& body = scene.articulations[carrier.articulation];
    body.drives.clear();
    for (std::size_t w = 0; w < carrier.layout->wheel_parts.size(); ++w) {
      const std::size_t part = carrier.layout->wheel_parts[w];
      Wheel wheel = carrier.layout->model.wheels[w];
      // Front and rear, left and right, are from the middle of the chassis, whatever carries it.
      if (body.is_limb) wheel.anchor += carrier.layout->model.origin - layout().model.origin;
      WheelDrive& drive = body.drives.emplace_back(
          WheelDrive{.top_rate = top_speed / wheel.radius, .forward = wheel.forward_sense()});
      if (const auto* blade = std::get_if<Blade>(&spec_.parts[part].weapon)) {
        drive = {.top_rate = blade->top_spin_rad_s};
        (attacks() ? drive.torque : drive.brake) = blade->torque_nm;
      } else if (drives(part)) {
        drive_tire(drive, wheel, force, driven);
      }
    }
    body.motor_speed = top_speed;
    body.has_workings = !carrier.layout->model.weights.empty();
  }
  scene.articulations[articulation_].thrust = {
      std::ranges::any_of(layout().by_name, is_tire) ? 0 : force, top_speed};
  if (power_) gear_tires(scene);
}

void Vehicle::drive_tire(WheelDrive& drive, const Wheel& wheel, double force, double tires) const {
  const Controls& controls = state_.controls;
  const double weight = mass_ * physics.gravity;
  const int swerve = (controls.swerve_right ? 1 : 0) - (controls.swerve_left ? 1 : 0);
  if (controls.brake) {
    drive.brake = skills_.brake.force * weight / tires * wheel.radius;
  } else if (swerve != 0 && wheel.anchor.z < 0) {
    // Tires that grip let no car turn. So the front ones skid opposite ways, and the rear guide.
    const double torque = skills_.swerve.force * weight * wheel.radius;
    if (wheel.anchor.x * swerve > 0) {
      drive.brake = torque;
    } else if (force > 0) {
      drive.torque = torque;
      drive.top_rate *= skills_.swerve.top_speed_factor;
    }
  } else {
    drive.torque = force / tires * wheel.radius;
  }
}

/// A broken tire comes off the shaft.
void Vehicle::gear_tires(Scene& scene) const {
  Articulation& car = scene.articulations[articulation_];
  Drivetrain& shaft = car.drivetrain;
  shaft.inertia = power_->inertia();
  shaft.friction = power_->friction();
  shaft.links.clear();
  car.has_workings = true;
  double radius = 0;
  for (const Carrier& carrier : carriers_) {
    for (std::size_t w = 0; w < carrier.layout->wheel_parts.size(); ++w) {
      const std::size_t part = carrier.layout->wheel_parts[w];
      if (!is_driven(spec_.parts[part]) || !works(part)) continue;
      const Wheel& wheel = carrier.layout->model.wheels[w];
      shaft.links.push_back({carrier.articulation, static_cast<int>(w),
                             static_cast<float>(wheel.forward_sense()),
                             spec_.parts[part].drive == TireDrive::one_way});
      scene.articulations[carrier.articulation].has_workings = true;
      radius = std::max(radius, wheel.radius);
    }
  }
  if (!motor_works()) return;
  for (const Carrier& carrier : carriers_) {
    scene.articulations[carrier.articulation].motor_speed = power_->free_rate() * radius;
  }
}

void Vehicle::switch_on(Drivetrain& shaft) const {
  bool connected = motor_works();
  for (std::size_t part = 0; part < spec_.parts.size(); ++part) {
    connected = connected && !(spec_.parts[part].cells && state_.parts[part].broken);
  }
  shaft.circuit =
      connected ? power_->circuit(state_.power, state_.controls) : Drivetrain::Circuit{};
  shaft.rate = state_.power.shaft_rate;
  shaft.meter = {};
}

void Vehicle::roll_tires(Scene& scene) {
  const Articulation& car = scene.articulations[articulation_];
  const double forward_speed = -dot(car.movement.velocity, car.axes.z);
  for (const Carrier& carrier : carriers_) {
    Movement& movement = scene.articulations[carrier.articulation].movement;
    for (std::size_t w = 0; w < carrier.layout->wheel_parts.size(); ++w) {
      const Wheel& wheel = carrier.layout->model.wheels[w];
      const PartSpec& part = spec_.parts[carrier.layout->wheel_parts[w]];
      const bool rolls = part.type == PartType::tire;
      movement.wheels[w].spin = rolls ? wheel.forward_sense() * forward_speed / wheel.radius : 0;
      if (power_ && is_driven(part)) state_.power.shaft_rate = forward_speed / wheel.radius;
    }
  }
}

}  // namespace pitwall
