// The bodies of a car that are articulations of their own: its ram and its darts.
#include "sim/vehicle/vehicle.hpp"

namespace pitwall {
namespace {

constexpr std::size_t slide_axis = 2;

/// Every part stays where it is, and moves as it did.
void remodel(Articulation& articulation, std::shared_ptr<const Model> model) {
  const Vec3 origin = articulation.frame() * (model->origin - articulation.model->origin);
  articulation.movement.velocity = articulation.velocity_at(origin);
  articulation.movement.position = origin;
  articulation.model = std::move(model);
  articulation.refresh();
}

/// At `pose`, moving with the car.
void activate(Articulation& body, const Pose& pose, const Articulation& car) {
  body.active = true;
  body.frozen = car.frozen;
  body.place(pose);
  body.movement.velocity = car.velocity_at(body.movement.position);
  body.movement.spin = car.movement.spin;
}

void deactivate(Articulation& body) {
  body.active = false;
  body.forget_surroundings();
}

}  // namespace

void Vehicle::arm(Scene& scene, std::vector<Joint>& joints, bool held) {
  const Ram* ram = weapon<Ram>();
  const std::size_t darts = weapon<Launcher>() != nullptr ? dart_pool : 0;
  for (std::size_t dart = 0; dart < darts; ++dart) {
    dart_names_.push_back(names_[*layout().weapon] + "/dart" + std::to_string(dart));
  }
  while (weapon_bodies_.size() < (ram != nullptr ? 1 : darts)) {
    const auto body = static_cast<int>(scene.articulations.size());
    scene.articulations.emplace_back().active = false;
    scene.articulations.back().allowance = physics.weapon_allowance;
    scene.articulations.back().is_bullet = ram == nullptr;
    for (const Carrier& carrier : carriers_) scene.exempt.emplace_back(carrier.articulation, body);
    for (const int other : weapon_bodies_) scene.exempt.emplace_back(other, body);
    weapon_bodies_.push_back(body);
  }
  build_models(scene);
  if (ram == nullptr) return;

  const int body = weapon_bodies_[0];
  scene.articulations[body].place(scene.articulations[articulation_].design_pose());
  std::array<AxisSpec, 6> axes;
  axes[slide_axis] = {
      .locked = false, .min = -ram->stroke, .max = 0, .drive = MotorDrive{0, ram->force_n}};
  ram_joint_ = joints.size();
  joints.push_back(make_joint(
      {JointEnd{articulation_, layout().weapon_mount}, JointEnd{body, layout().weapon_mount}}, axes,
      scene.articulations));
  scene.joined.emplace_back(articulation_, body);
  held_ = held;
  if (held_) release_ram(scene);
}

bool Vehicle::attacks() const {
  return layout().weapon && state_.controls.weapon && works(*layout().weapon);
}

void Vehicle::work_weapon(Scene& scene) {
  if (const Ram* ram = weapon<Ram>()) {
    if (attacks() && !state_.ram_out) release_ram(scene);
    if (state_.ram_out) {
      scene.command(ram_joint_, slide_axis, attacks() ? -ram->speed_mps : ram->speed_mps);
    }
  } else if (const auto* launcher = weapon<Launcher>(); launcher != nullptr && attacks()) {
    fire_dart(*launcher, scene);
  }
}

void Vehicle::after_step(Scene& scene) {
  if (power_) {
    const Drivetrain& shaft = scene.articulations[articulation_].drivetrain;
    state_.power.shaft_rate = shaft.rate;
    power_->settle(shaft.meter, state_.power);
  }
  if (state_.ram_out && !attacks() && !held_) {
    const Vec3 out = scene.articulations[weapon_bodies_[0]].design_pose().position -
                     scene.articulations[articulation_].design_pose().position;
    if (length(out) < vehicle_constant("RAM_LATCH_GAP")) latch_ram(scene);
  }
  for (std::size_t dart = 0; dart < dart_names_.size(); ++dart) {
    std::uint8_t& frames = state_.dart_frames[dart];
    if (frames == 0) continue;
    const int body = weapon_bodies_[dart];
    const bool spent = std::ranges::any_of(scene.impacts, [&](const Impact& impact) {
      return impact.owner == body || impact.key.other == body;
    });
    frames = spent ? 0 : frames - 1;
    if (frames == 0) deactivate(scene.articulations[body]);
  }
}

void Vehicle::put_weapon_away(Scene& scene) {
  if (state_.ram_out) latch_ram(scene);
  for (const int body : weapon_bodies_) deactivate(scene.articulations[body]);
  state_.dart_frames = {};
}

void Vehicle::release_ram(Scene& scene) {
  Articulation& car = scene.articulations[articulation_];
  activate(scene.articulations[weapon_bodies_[0]], car.design_pose(), car);
  remodel(car, without_ram_);
  state_.ram_out = true;
}

/// The car takes whatever momentum the ram has beyond its own.
void Vehicle::latch_ram(Scene& scene) {
  Articulation& car = scene.articulations[articulation_];
  Articulation& ram = scene.articulations[weapon_bodies_[0]];
  remodel(car, whole_);
  const Vec3 centre = ram.movement.position;
  car.push((ram.movement.velocity - car.velocity_at(centre)) * ram.model->mass, centre);
  deactivate(ram);
  state_.ram_out = false;
}

/// With the whole pool in flight, it takes the oldest.
void Vehicle::fire_dart(const Launcher& launcher, Scene& scene) {
  const auto oldest = std::ranges::min_element(state_.dart_frames) - state_.dart_frames.begin();
  state_.dart_frames[oldest] = vehicle_count("DART_FRAMES");
  Articulation& car = scene.articulations[articulation_];
  Articulation& dart = scene.articulations[weapon_bodies_[oldest]];
  const Pose pose = car.design_pose();
  const Vec3 muzzle = pose * layout().muzzle;
  const Vec3 shot =
      rotate(pose.rotation * layout().weapon_mount.rotation, {0, 0, -launcher.muzzle_speed_mps});
  dart.forget_surroundings();
  activate(dart, {muzzle, {}}, car);
  dart.movement.velocity += shot;
  car.push(shot * -launcher.dart_mass, muzzle);
}

}  // namespace pitwall
