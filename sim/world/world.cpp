#include "pitwall/sim/world.hpp"

#include "sim/dynamics/scene_state.hpp"
#include "sim/engine.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

template <class Io, class State>
void transfer_vehicle(Io& io, State& state, const Vehicle& vehicle) {
  auto& [impulse, top_speed, brake, left, right, stabilize, weapon] = state.controls;
  PITWALL_FIELDS(io, state.scale, impulse, top_speed, brake, left, right, stabilize, weapon,
                 state.ram_out);
  if (vehicle.weapon<Launcher>() != nullptr) {
    for (auto& dart_frames : state.dart_frames) PITWALL_FIELDS(io, dart_frames);
  }
  if (vehicle.power()) {
    auto& power = state.power;
    PITWALL_FIELDS(io, power.shaft_rate, power.drawn_c, power.warming_k, power.current_a);
  }
  for (const std::size_t index : vehicle.layout().by_name) {
    auto& part = state.parts[index];
    PITWALL_FIELDS(io, part.broken, part.damage);
  }
}

MaybeError check_scale(double scale) {
  return check_range("scale", scale, Vehicle::least_scale, Vehicle::greatest_scale);
}

MaybeError check_vehicle_state(const VehicleState& state, const Vehicle& vehicle) {
  for (std::size_t part = 0; part < state.parts.size(); ++part) {
    const double toughness = vehicle.spec().parts[part].toughness_j;
    if (auto error = check_range("damage", state.parts[part].damage, 0, toughness)) return error;
  }
  if (state.ram_out && vehicle.weapon<Ram>() == nullptr) return Error{"ram", "this car has none"};
  constexpr double most = Vehicle::greatest_throttle;
  return first_error({check_scale(state.scale), check_power_state(state.power),
                      check_range("controls.impulse", state.controls.impulse, 0, most),
                      check_range("controls.top_speed", state.controls.top_speed, 0, most)});
}

/// Only a ram at home and a dart in its pool may be out of play.
bool are_bodies_in_play(const SceneState& saved, const Contents& contents,
                        std::span<const VehicleState> cars) {
  for (std::size_t body = 0; body < cars.size() + contents.body_names.size(); ++body) {
    if (!saved.is_active(body)) return false;
  }
  for (std::size_t car = 0; car < cars.size(); ++car) {
    const Vehicle& vehicle = contents.vehicles[car];
    for (const Vehicle::Carrier& carrier : vehicle.carriers()) {
      if (!saved.is_active(carrier.articulation) ||
          saved.is_frozen(carrier.articulation) != saved.is_frozen(car)) {
        return false;
      }
    }
    for (std::size_t i = 0; i < vehicle.weapon_bodies().size(); ++i) {
      const bool out =
          vehicle.weapon<Ram>() != nullptr ? cars[car].ram_out : cars[car].dart_frames[i] > 0;
      if (saved.is_active(vehicle.weapon_bodies()[i]) != out) return false;
    }
  }
  return true;
}

}  // namespace

WorldConfig::WorldConfig()
    : physics_version(current_physics_version),
      gravity{0, -physics.gravity, 0},
      substeps(physics.substeps),
      iterations(physics.iterations),
      contact_normal_order_policy(physics.contact_normal_order_policy) {}

struct World::Impl {
  Impl(const WorldSpec& spec, Contents built, Simd simd)
      : config(spec.config),
        fields(describe_world(spec, built)),
        contents(std::move(built)),
        simulation(config, simd, contents.scene) {
    blows.reserve(contents.scene.impacts.capacity());
    car_starts.resize(contents.vehicles.size());
    visits.resize(contents.vehicles.size());
  }

  WorldConfig config;
  std::vector<ConfigField> fields;
  Contents contents;
  Simulation simulation;
  SceneState loading;
  std::vector<Blow> blows;
  StepCounters counters;
  // By car, of the last step.
  std::vector<Vec3> car_starts;
  std::vector<ZoneVisit> visits;

  void note_car_starts() {
    for (std::size_t car = 0; car < visits.size(); ++car) {
      car_starts[car] = scene().articulations[car].movement.position;
    }
  }

  void visit_zones() {
    for (std::size_t car = 0; car < visits.size(); ++car) {
      const Articulation& body = scene().articulations[car];
      visits[car] = body.frozen
                        ? ZoneVisit{}
                        : scene().zones.visit(car_starts[car], body.movement.position, counters);
      if (visits[car].repair > 0)
        vehicle(car).repair(visits[car].repair / frames_per_second, scene());
    }
  }

  Scene& scene() { return contents.scene; }
  Vehicle& vehicle(std::size_t car) { return contents.vehicles[car]; }
};

Result<World> World::create(const WorldSpec& spec, Simd simd) {
  if (spec.config.physics_version != current_physics_version) {
    return Error{"world.physics_version", "a world by itself runs only version " +
                                              std::to_string(current_physics_version) + ", not " +
                                              std::to_string(spec.config.physics_version)};
  }
  const StandardFloatMode mode;
  auto contents = build_contents(spec);
  if (!contents) return contents.error();
  return World(std::make_unique<Impl>(spec, std::move(*contents), simd));
}

World::World(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
World::World(const ReleasedWorld& released) : released_(&released) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::step() {
  const StandardFloatMode mode;
  Contents& contents = impl_->contents;
  for (Vehicle& vehicle : contents.vehicles)
    vehicle.before_step(contents.scene, impl_->config.gravity);
  const bool has_visits = contents.scene.zones.acts_on_cars();
  if (has_visits) impl_->note_car_starts();
  impl_->counters = impl_->simulation.step();
  impl_->blows.clear();
  for (const auto& [owner, key, energy] : contents.scene.impacts) {
    impl_->blows.push_back({side_of(contents, owner, key.collider),
                            side_of(contents, key.other, key.other_collider), energy});
  }
  for (Vehicle& vehicle : contents.vehicles) vehicle.after_step(contents.scene);
  if (has_visits) impl_->visit_zones();
}

void World::set_workers(Workers workers) { impl_->simulation.set_workers(std::move(workers)); }

const WorldConfig& World::config() const {
  if (released_ != nullptr) return released_->config();
  return impl_->config;
}
std::span<const ConfigField> config_fields(const World& world) { return world.impl_->fields; }
const Scene& scene_of(const World& world) { return world.impl_->contents.scene; }

std::vector<BodyState> World::bodies() const {
  if (released_ != nullptr) return released_->bodies();
  const StandardFloatMode mode;
  return body_states(impl_->contents);
}

std::vector<Contact> World::contacts() const {
  if (released_ != nullptr) return released_->contacts();
  const StandardFloatMode mode;
  return contact_list(impl_->contents);
}

std::size_t World::contact_count() const {
  if (released_ != nullptr) return released_->contact_count();
  std::size_t count = 0;
  for (const Articulation& articulation : impl_->scene().articulations) {
    count += std::ranges::count_if(articulation.contacts, &ContactRecord::touches);
  }
  return count;
}

std::span<const Blow> World::blows() const {
  if (released_ != nullptr) return released_->blows();
  return impl_->blows;
}

StepCounters World::counters() const {
  return released_ != nullptr ? StepCounters{} : impl_->counters;
}

std::span<const Zone> World::zones() const {
  return released_ != nullptr ? std::span<const Zone>() : impl_->scene().zones.zones();
}

bool World::is_in_zone(std::size_t car, std::size_t zone) const {
  const StandardFloatMode mode;
  const Scene& scene = impl_->scene();
  return scene.zones.volume(zone).holds(scene.articulations[car].movement.position);
}

ZoneVisit World::zone_visit(std::size_t car) const {
  return released_ != nullptr ? ZoneVisit{} : impl_->visits[car];
}

BodyState World::car(std::size_t car) const {
  if (released_ != nullptr) return released_->car(car);
  const StandardFloatMode mode;
  return car_state(impl_->contents, car);
}

const CarSpec& World::car_spec(std::size_t car) const {
  if (released_ != nullptr) return released_->car_spec(car);
  return impl_->vehicle(car).spec();
}

bool World::on_ground(std::size_t car) const {
  if (released_ != nullptr) return released_->on_ground(car);
  return std::ranges::any_of(impl_->vehicle(car).carriers(), [&](const Vehicle::Carrier& carrier) {
    const Articulation& articulation = impl_->scene().articulations[carrier.articulation];
    return std::ranges::any_of(articulation.contacts, [&](const ContactRecord& record) {
      const int part = articulation.model->colliders[record.key.collider].part;
      return car_spec(car).parts[part].type == PartType::tire && record.touches();
    });
  });
}

CarReadings World::readings(std::size_t car) const {
  if (released_ != nullptr) return {};
  const StandardFloatMode mode;
  return car_readings(impl_->contents, car);
}

Pose World::part_pose(std::size_t car, std::size_t part) const {
  if (released_ != nullptr) return released_->part_pose(car, part);
  const StandardFloatMode mode;
  return part_pose_of(impl_->contents, car, part);
}

bool World::is_broken(std::size_t car, std::size_t part) const {
  if (released_ != nullptr) return released_->is_broken(car, part);
  return impl_->vehicle(car).state().parts[part].broken;
}

double World::damage(std::size_t car, std::size_t part) const {
  if (released_ != nullptr) return released_->damage(car, part);
  return impl_->vehicle(car).state().parts[part].damage;
}

void World::restart_paths(std::uint32_t wait_frames) {
  const StandardFloatMode mode;
  impl_->scene().timetable.restart(wait_frames, impl_->scene().articulations);
}

void World::set_controls(std::size_t car, Controls controls) {
  const StandardFloatMode mode;
  for (double* factor : {&controls.impulse, &controls.top_speed}) {
    *factor = *factor > 0 ? std::min(*factor, Vehicle::greatest_throttle) : 0;
  }
  impl_->vehicle(car).set_controls(controls, impl_->scene());
}

void World::push_car(std::size_t car, Vec3 velocity) {
  const StandardFloatMode mode;
  impl_->vehicle(car).push(velocity, impl_->scene());
}

void World::add_damage(std::size_t car, std::size_t part, double joules) {
  const StandardFloatMode mode;
  if (!(joules > 0)) return;
  const double toughness = car_spec(car).parts[part].toughness_j;
  const double total = std::min(damage(car, part) + joules, toughness);
  impl_->vehicle(car).set_part(part, {is_broken(car, part) || total == toughness, total},
                               impl_->scene());
}

void World::teleport_car(std::size_t car, const Pose& pose, Vec3 velocity) {
  const StandardFloatMode mode;
  impl_->vehicle(car).place(normalized(pose), velocity, impl_->scene());
}

void World::freeze_car(std::size_t car, bool frozen) {
  const StandardFloatMode mode;
  impl_->vehicle(car).freeze(frozen, impl_->scene());
}

MaybeError World::scale_car(std::size_t car, double scale) {
  const StandardFloatMode mode;
  if (auto error = check_scale(scale)) return error;
  impl_->vehicle(car).set_scale(scale, impl_->scene());
  return std::nullopt;
}

void World::save_state(std::vector<std::uint8_t>& out, StateLegend* legend) const {
  if (released_ != nullptr) return released_->save_state(out, legend);
  ByteWriter write(out, legend);
  for (const Vehicle& vehicle : impl_->contents.vehicles) {
    name_owner(write, vehicle.body_name(vehicle.layout().chassis));
    transfer_vehicle(write, vehicle.state(), vehicle);
  }
  write_scene(write, impl_->contents.scene);
  if (legend != nullptr) name_bodies(impl_->contents, *legend);
}

MaybeError World::load_state(std::span<const std::uint8_t> state) {
  const StandardFloatMode mode;
  std::vector<Vehicle>& vehicles = impl_->contents.vehicles;
  ByteReader reader(state);
  std::vector<VehicleState> cars;
  for (const Vehicle& vehicle : vehicles) {
    transfer_vehicle(reader, cars.emplace_back(vehicle.state()), vehicle);
    if (!reader.ok()) break;
    if (auto error = check_vehicle_state(cars.back(), vehicle)) {
      return error->within(item_path("state.cars", std::to_string(cars.size() - 1)));
    }
  }
  // The saved contacts are checked against the models that the cars had then.
  Scene& scene = impl_->scene();
  for (std::size_t i = 0; i < cars.size(); ++i) {
    scene.articulations[i].model = vehicles[i].model(cars[i].ram_out);
  }
  const MaybeError error = impl_->loading.read(reader, scene);
  for (std::size_t i = 0; i < cars.size(); ++i) {
    scene.articulations[i].model = vehicles[i].model(vehicles[i].state().ram_out);
  }
  if (error) return error->within("state");
  if (!reader.rest().empty()) return Error{"state", "has bytes left over"};
  if (!are_bodies_in_play(impl_->loading, impl_->contents, cars)) {
    return Error{"state.bodies", "one is in play that should not be, or the reverse"};
  }

  for (std::size_t i = 0; i < cars.size(); ++i) vehicles[i].restore(std::move(cars[i]), scene);
  impl_->loading.apply(scene);
  impl_->blows.clear();
  std::ranges::fill(impl_->visits, ZoneVisit{});
  return std::nullopt;
}

}  // namespace pitwall
