#include "sim/vehicle/vehicle.hpp"

#include "sim/math/checks.hpp"
#include "sim/vehicle/part_joints.hpp"

namespace pitwall {
namespace {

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
  vehicle.mass_ = layout->model.mass;
  vehicle.articulation_ = static_cast<int>(scene.articulations.size());
  vehicle.motor_on_ = placement.motor;
  const std::vector<PartSpec>& parts = placement.car.parts;
  for (const PartSpec& part : parts) vehicle.names_.push_back(placement.name + "/" + part.name);
  vehicle.state_.parts.resize(parts.size());
  for (const std::string& name : placement.broken) {
    const auto part = std::ranges::find(parts, name, &PartSpec::name);
    if (part == parts.end()) return Error{"broken", "the car has no part named \"" + name + "\""};
    vehicle.state_.parts[part - parts.begin()].broken = true;
  }

  if (layout->motor && parts[*layout->motor].electric) vehicle.power_.emplace(placement.car);

  const std::size_t chassis = layout->chassis;
  vehicle.carriers_.push_back(
      {chassis, vehicle.articulation_, std::make_shared<const CarModel>(std::move(*layout))});
  vehicle.carried_by_.resize(parts.size());
  if (std::ranges::any_of(parts, is_limb)) vehicle.lay_out(1);
  scene.articulations.emplace_back();
  vehicle.build_models(scene);
  vehicle.place(normalized(placement.pose), placement.velocity, scene);
  return vehicle;
}

void Vehicle::add_limbs(Scene& scene, std::vector<Joint>& joints) {
  const std::vector<std::size_t> by_name = layout().by_name;
  for (const std::size_t part : by_name) {
    if (!is_limb(spec_.parts[part])) continue;
    for (std::size_t rider = 0; rider < spec_.parts.size(); ++rider) {
      if (carrier_of(spec_, rider) == part) carried_by_[rider] = carriers_.size();
    }
    const auto limb = static_cast<int>(scene.articulations.size());
    scene.articulations.emplace_back().is_limb = true;
    for (const Carrier& other : carriers_) scene.exempt.emplace_back(other.articulation, limb);
    scene.joined.emplace_back(articulation_, limb);
    carriers_.push_back({part, limb});
  }
  if (carriers_.size() == 1) return;
  lay_out(1);
  build_models(scene);
  const Articulation& car = scene.articulations[articulation_];
  place(car.design_pose(), car.movement.velocity, scene);
  for (const Carrier& limb : carriers().subspan(1)) {
    const PartSpec& part = spec_.parts[limb.part];
    const Pose mount = normalized(part.chassis_mount.value_or(Pose{}));
    joints.push_back(
        make_joint({JointEnd{articulation_, mount}, JointEnd{limb.articulation, mount}},
                   part.joint->axes, scene.articulations));
  }
}

const std::string& Vehicle::body_name(std::size_t part) const {
  const CarModel::Part& placed = carrier(part).layout->parts[part];
  const bool moves = placed.wheel != none || placed.weight != none ||
                     std::holds_alternative<Ram>(spec_.parts[part].weapon);
  return names_[moves ? part : carrier(part).part];
}

/// A design that was built once builds at every scale.
void Vehicle::lay_out(double scale) {
  for (Carrier& each : carriers_) {
    each.layout = std::make_shared<const CarModel>(*build_car_model(spec_, scale, each.part));
  }
}

void Vehicle::place_limbs(Scene& scene) const {
  const Articulation& car = scene.articulations[articulation_];
  for (const Carrier& carrier : carriers().subspan(1)) {
    Articulation& limb = scene.articulations[carrier.articulation];
    limb.frozen = car.frozen;
    limb.place(car.design_pose());
    limb.movement.velocity = car.velocity_at(limb.movement.position);
    limb.movement.spin = car.movement.spin;
    limb.forget_surroundings();
  }
}

void Vehicle::build_models(Scene& scene) {
  const std::shared_ptr<const CarModel>& own = carriers_[0].layout;
  whole_ = {own, &own->model};
  without_ram_ = {own, weapon<Ram>() != nullptr ? &own->without_ram : &own->model};
  for (const int body : weapon_bodies_) scene.articulations[body].model = {own, &own->weapon_body};
  for (const Carrier& carrier : carriers_) {
    Articulation& body = scene.articulations[carrier.articulation];
    body.model = body.is_limb ? std::shared_ptr<const Model>(carrier.layout, &carrier.layout->model)
                              : model(state_.ram_out);
    body.movement.wheels.resize(body.model->wheels.size());
    body.movement.weights.resize(body.model->weights.size());
  }
  if (carriers_.size() > 1) {
    scene.articulations[articulation_].outline =
        std::make_shared<const Model>(build_car_model(spec_, state_.scale)->model);
  }
  set_drives(scene);
}

void Vehicle::restore(VehicleState state, Scene& scene) {
  const bool resized = state.scale != state_.scale;
  state_ = std::move(state);
  if (resized) {
    lay_out(state_.scale);
    build_models(scene);
  }
  scene.articulations[articulation_].model = model(state_.ram_out);
  set_drives(scene);
}

void Vehicle::set_controls(const Controls& controls, Scene& scene) {
  if (controls == state_.controls) return;
  state_.controls = controls;
  set_drives(scene);
}

void Vehicle::set_part(std::size_t part, VehicleState::Part condition, Scene& scene) {
  state_.parts[part] = condition;
  set_drives(scene);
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
  if (mended) set_drives(scene);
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
  place_limbs(scene);
  if (held_) release_ram(scene);
}

void Vehicle::place(const Pose& pose, Vec3 velocity, Scene& scene) {
  put_weapon_away(scene);
  scene.articulations[articulation_].place(pose);
  place_limbs(scene);
  launch(velocity, scene);
}

void Vehicle::freeze(bool frozen, Scene& scene) {
  Articulation& car = scene.articulations[articulation_];
  if (car.frozen == frozen) return;
  put_weapon_away(scene);
  car.frozen = frozen;
  car.refresh();
  place_limbs(scene);
  launch({}, scene);
}

void Vehicle::push(Vec3 velocity, Scene& scene) const {
  if (scene.articulations[articulation_].frozen) return;
  for (const Carrier& carrier : carriers_) {
    scene.articulations[carrier.articulation].movement.velocity += velocity;
  }
  if (state_.ram_out) scene.articulations[weapon_bodies_[0]].movement.velocity += velocity;
}

void Vehicle::before_step(Scene& scene, Vec3 gravity) {
  Articulation& car = scene.articulations[articulation_];
  if (power_) switch_on(car.drivetrain);
  if (car.frozen) return;
  if (state_.controls.stabilize) stabilize(car, skills_.stabilize, normalized(Vec3{} - gravity));
  work_weapon(scene);
}

bool Vehicle::works(std::size_t part) const {
  return !state_.parts[part].broken && !state_.parts[layout().chassis].broken;
}

void Vehicle::launch(Vec3 velocity, Scene& scene) {
  for (const Carrier& carrier : carriers_) {
    Articulation& body = scene.articulations[carrier.articulation];
    body.movement.velocity = body.frozen ? Vec3{} : velocity;
    body.movement.spin = {};
    for (WeightState& weight : body.movement.weights) weight = {};
    body.contacts.clear();
  }
  roll_tires(scene);
  if (held_) release_ram(scene);
}

}  // namespace pitwall
