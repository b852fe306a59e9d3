#include "sim/vehicle/vehicle.hpp"

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

/// A tire rolls the car nose first by turning about -X.
double forward_sense(const Wheel& wheel) { return wheel.axis.x > 0 ? -1 : 1; }

}  // namespace

Result<Vehicle> Vehicle::create(const CarPlacement& placement, Assembly& assembly) {
  if (auto error = check_pose(placement.pose)) return *error;
  if (auto error = check_vector("velocity", placement.velocity, max_speed)) return *error;
  auto layout = build_car_model(placement.car);
  if (!layout) return layout.error().within("car");
  Vehicle vehicle;
  vehicle.spec_ = placement.car;
  vehicle.layout_ = std::move(*layout);
  vehicle.motor_on_ = placement.motor;
  const std::vector<PartSpec>& parts = placement.car.parts;
  for (const PartSpec& part : parts) vehicle.names_.push_back(placement.name + "/" + part.name);
  vehicle.state_.broken.resize(parts.size());
  for (const std::string& name : placement.broken) {
    const auto part = std::ranges::find(parts, name, &PartSpec::name);
    if (part == parts.end()) return Error{"broken", "the car has no part named \"" + name + "\""};
    vehicle.state_.broken[part - parts.begin()] = 1;
  }

  assembly.model = std::make_shared<Model>(vehicle.layout_.model);
  assembly.movement.wheels.resize(assembly.model->wheels.size());
  assembly.place(normalized(placement.pose));
  vehicle.set_drives(assembly);
  vehicle.launch(placement.velocity, assembly);
  return vehicle;
}

const std::string& Vehicle::body_name(std::size_t part) const {
  return names_[layout_.parts[part].wheel == none ? layout_.chassis : part];
}

void Vehicle::set_state(VehicleState state, Assembly& assembly) {
  if (state.scale != state_.scale) {
    const Pose pose = assembly.design_pose();
    // A design that was built once builds at every scale.
    layout_ = *build_car_model(spec_, state.scale);
    assembly.model = std::make_shared<Model>(layout_.model);
    assembly.place(pose);
    assembly.contacts.clear();
  }
  state_ = std::move(state);
  set_drives(assembly);
}

void Vehicle::set_drives(Assembly& assembly) const {
  double force = 0;
  double top_speed = 0;
  if (layout_.motor && motor_on_ && state_.broken[*layout_.motor] == 0) {
    const PartSpec& motor = spec_.parts[*layout_.motor];
    force = motor.drive_impulse_ns * state_.throttle.impulse * frames_per_second;
    top_speed = motor.surface_top_speed_mps * state_.throttle.top_speed;
  }
  const auto is_tire = [&](std::size_t part) { return spec_.parts[part].type == PartType::tire; };
  const auto drives = [&](std::size_t part) { return is_tire(part) && state_.broken[part] == 0; };
  const auto driven = static_cast<double>(std::ranges::count_if(layout_.wheel_parts, drives));
  assembly.drives.clear();
  for (std::size_t w = 0; w < layout_.wheel_parts.size(); ++w) {
    const Wheel& wheel = layout_.model.wheels[w];
    const double torque = drives(layout_.wheel_parts[w]) ? force / driven * wheel.radius : 0;
    assembly.drives.push_back({torque, top_speed / wheel.radius, forward_sense(wheel)});
  }
  assembly.thrust = {std::ranges::any_of(layout_.wheel_parts, is_tire) ? 0 : force, top_speed};
}

void Vehicle::launch(Vec3 velocity, Assembly& assembly) const {
  Movement& movement = assembly.movement;
  movement.velocity = assembly.frozen ? Vec3{} : velocity;
  movement.spin = {};
  const double forward_speed = -dot(movement.velocity, assembly.axes.z);
  for (std::size_t w = 0; w < layout_.wheel_parts.size(); ++w) {
    const Wheel& wheel = layout_.model.wheels[w];
    const bool rolls = spec_.parts[layout_.wheel_parts[w]].type == PartType::tire;
    movement.wheels[w].rate = rolls ? forward_sense(wheel) * forward_speed / wheel.radius : 0;
  }
  assembly.contacts.clear();
}

}  // namespace pitwall
