#include "sim/vehicle/vehicle.hpp"

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

/// A tire rolls the car nose first by turning about -X.
double forward_sense(const Wheel& wheel) { return wheel.axis.x > 0 ? -1 : 1; }

/// A bounded torque that levels the car and resists its turning. It seeks no heading.
void stabilize(Articulation& car, const StabilizeRules& strength, Vec3 sky) {
  const Vec3 up = car.axes.y;
  const Vec3 tilt = cross(up, sky);
  const Vec3 wanted = (dot(up, sky) > 0 ? tilt : normalized(tilt, car.axes.z)) * strength.rate;
  const Vec3 change = unrotate(car.axes, wanted - car.movement.spin);
  const Vec3 impulse = car.axes * (car.model->primary.inertia * change);
  const double most = strength.torque_nm / frames_per_second;
  if (most > 0) car.twist(impulse * (most / std::max(most, length(impulse))));
}

}  // namespace

Result<Vehicle> Vehicle::create(const CarPlacement& placement, const SkillRules& skills,
                                Scene& scene) {
  if (auto error = check_pose(placement.pose)) return *error;
  if (auto error = check_vector("velocity", placement.velocity, max_speed)) return *error;
  auto layout = build_car_model(placement.car);
  if (!layout) return layout.error().within("car");
  Vehicle vehicle;
  vehicle.spec_ = placement.car;
  vehicle.skills_ = skills;
  vehicle.layout_ = std::move(*layout);
  vehicle.motor_on_ = placement.motor;
  const std::vector<PartSpec>& parts = placement.car.parts;
  for (const PartSpec& part : parts) vehicle.names_.push_back(placement.name + "/" + part.name);
  vehicle.state_.parts.resize(parts.size());
  for (const std::string& name : placement.broken) {
    const auto part = std::ranges::find(parts, name, &PartSpec::name);
    if (part == parts.end()) return Error{"broken", "the car has no part named \"" + name + "\""};
    vehicle.state_.parts[part - parts.begin()].broken = true;
  }

  vehicle.articulation_ = static_cast<int>(scene.articulations.size());
  scene.articulations.emplace_back().movement.wheels.resize(vehicle.layout_.model.wheels.size());
  vehicle.build_models(scene);
  vehicle.place(normalized(placement.pose), placement.velocity, scene);
  return vehicle;
}

const std::string& Vehicle::body_name(std::size_t part) const {
  const bool moves =
      layout_.parts[part].wheel != none || std::holds_alternative<Ram>(spec_.parts[part].weapon);
  return names_[moves ? part : layout_.chassis];
}

void Vehicle::build_models(Scene& scene) {
  whole_ = std::make_shared<Model>(layout_.model);
  without_ram_ = weapon<Ram>() != nullptr ? std::make_shared<Model>(layout_.without_ram) : whole_;
  const auto weapon_body = std::make_shared<const Model>(layout_.weapon_body);
  for (const int body : weapon_bodies_) scene.articulations[body].model = weapon_body;
  scene.articulations[articulation_].model = model(state_.ram_out);
  set_drives(scene.articulations[articulation_]);
}

void Vehicle::restore(VehicleState state, Scene& scene) {
  const bool resized = state.scale != state_.scale;
  state_ = std::move(state);
  if (resized) {
    // A design that was built once builds at every scale.
    layout_ = *build_car_model(spec_, state_.scale);
    build_models(scene);
  }
  scene.articulations[articulation_].model = model(state_.ram_out);
  set_drives(scene.articulations[articulation_]);
}

void Vehicle::set_controls(const Controls& controls, Scene& scene) {
  if (controls == state_.controls) return;
  state_.controls = controls;
  set_drives(scene.articulations[articulation_]);
}

void Vehicle::set_part(std::size_t part, VehicleState::Part condition, Scene& scene) {
  state_.parts[part] = condition;
  set_drives(scene.articulations[articulation_]);
}

void Vehicle::repair(double joules, Scene& scene) {
  bool mended = false;
  for (std::size_t index = 0; index < state_.parts.size(); ++index) {
    VehicleState::Part& part = state_.parts[index];
    // A scene may break a part without damaging it.
    if (part.broken && part.damage == 0) part.damage = spec_.parts[index].toughness_j;
    part.damage = std::max(part.damage - joules, 0.0);
    if (part.damage == 0) mended = std::exchange(part.broken, false) || mended;
  }
  if (mended) set_drives(scene.articulations[articulation_]);
}

void Vehicle::set_scale(double scale, Scene& scene) {
  if (scale == state_.scale) return;
  put_weapon_away(scene);
  Articulation& car = scene.articulations[articulation_];
  const Pose pose = car.design_pose();
  VehicleState state = state_;
  state.scale = scale;
  restore(std::move(state), scene);
  car.place(pose);
  car.forget_surroundings();
  if (held_) release_ram(scene);
}

void Vehicle::place(const Pose& pose, Vec3 velocity, Scene& scene) {
  put_weapon_away(scene);
  scene.articulations[articulation_].place(pose);
  launch(velocity, scene);
}

void Vehicle::freeze(bool frozen, Scene& scene) {
  Articulation& car = scene.articulations[articulation_];
  if (car.frozen == frozen) return;
  put_weapon_away(scene);
  car.frozen = frozen;
  car.refresh();
  launch({}, scene);
}

void Vehicle::push(Vec3 velocity, Scene& scene) const {
  if (scene.articulations[articulation_].frozen) return;
  scene.articulations[articulation_].movement.velocity += velocity;
  if (state_.ram_out) scene.articulations[weapon_bodies_[0]].movement.velocity += velocity;
}

void Vehicle::before_step(Scene& scene, Vec3 gravity) {
  Articulation& car = scene.articulations[articulation_];
  if (car.frozen) return;
  if (state_.controls.stabilize) stabilize(car, skills_.stabilize, normalized(Vec3{} - gravity));
  work_weapon(scene);
}

bool Vehicle::works(std::size_t part) const {
  return !state_.parts[part].broken && !state_.parts[layout_.chassis].broken;
}

void Vehicle::set_drives(Articulation& car) const {
  const Controls& controls = state_.controls;
  double force = 0;
  double top_speed = 0;
  if (layout_.motor && motor_on_ && works(*layout_.motor)) {
    const PartSpec& motor = spec_.parts[*layout_.motor];
    force = motor.drive_impulse_ns * controls.impulse * frames_per_second;
    top_speed = motor.surface_top_speed_mps * controls.top_speed;
  }
  const auto is_tire = [&](std::size_t part) { return spec_.parts[part].type == PartType::tire; };
  const auto drives = [&](std::size_t part) { return is_tire(part) && works(part); };
  const auto driven = static_cast<double>(std::ranges::count_if(layout_.wheel_parts, drives));
  const double weight = layout_.model.mass * physics.gravity;
  const int swerve = (controls.swerve_right ? 1 : 0) - (controls.swerve_left ? 1 : 0);

  car.drives.clear();
  for (std::size_t w = 0; w < layout_.wheel_parts.size(); ++w) {
    const std::size_t part = layout_.wheel_parts[w];
    const Wheel& wheel = layout_.model.wheels[w];
    WheelDrive& drive = car.drives.emplace_back(
        WheelDrive{.top_rate = top_speed / wheel.radius, .forward = forward_sense(wheel)});
    if (const auto* blade = std::get_if<Blade>(&spec_.parts[part].weapon)) {
      drive = {.top_rate = blade->top_spin_rad_s};
      (attacks() ? drive.torque : drive.brake) = blade->torque_nm;
    } else if (!drives(part)) {
      continue;
    } else if (controls.brake) {
      drive.brake = skills_.brake.force * weight / driven * wheel.radius;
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
      drive.torque = force / driven * wheel.radius;
    }
  }
  car.motor_speed = top_speed;
  car.thrust = {std::ranges::any_of(layout_.wheel_parts, is_tire) ? 0 : force, top_speed};
}

void Vehicle::launch(Vec3 velocity, Scene& scene) {
  Articulation& car = scene.articulations[articulation_];
  Movement& movement = car.movement;
  movement.velocity = car.frozen ? Vec3{} : velocity;
  movement.spin = {};
  const double forward_speed = -dot(movement.velocity, car.axes.z);
  for (std::size_t w = 0; w < layout_.wheel_parts.size(); ++w) {
    const Wheel& wheel = layout_.model.wheels[w];
    const bool rolls = spec_.parts[layout_.wheel_parts[w]].type == PartType::tire;
    movement.wheels[w].spin = rolls ? forward_sense(wheel) * forward_speed / wheel.radius : 0;
  }
  car.contacts.clear();
  if (held_) release_ram(scene);
}

}  // namespace pitwall
