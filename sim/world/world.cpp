#include "pitwall/sim/world.hpp"

#include "sim/dynamics/stage_state.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

template <class Io, class State>
void transfer_vehicle(Io& io, State& state, const CarModel& layout) {
  io(state.scale, state.throttle.impulse, state.throttle.top_speed);
  for (const std::size_t part : layout.by_name) io(state.broken[part]);
}

MaybeError check_scale(double scale) {
  return check_range("scale", scale, Vehicle::least_scale, Vehicle::greatest_scale);
}

MaybeError check_vehicle_state(const VehicleState& state) {
  constexpr double most = Vehicle::greatest_throttle;
  return first_error({check_scale(state.scale),
                      check_range("throttle.impulse", state.throttle.impulse, 0, most),
                      check_range("throttle.top_speed", state.throttle.top_speed, 0, most),
                      check_range("broken", std::ranges::max(state.broken), 0, 1)});
}

}  // namespace

WorldConfig::WorldConfig()
    : physics_version(current_physics_version),
      gravity{0, -physics_constant("PHYSICS_GRAVITY"), 0},
      substeps(static_cast<int>(physics_constant("PHYSICS_SUBSTEPS"))),
      iterations(static_cast<int>(physics_constant("PHYSICS_ITERATIONS"))),
      contact_normal_order_policy(
          static_cast<int>(physics_constant("PHYSICS_CONTACT_NORMAL_ORDER_POLICY"))) {}

struct World::Impl {
  WorldConfig config;
  std::vector<ConfigField> fields;
  Contents contents;
  Simulation simulation;
  StageState loading;

  Assembly& assembly(std::size_t car) { return contents.stage.assemblies[car]; }

  template <class Change>
  void change_car(std::size_t car, Change change) {
    const StandardFloatMode mode;
    VehicleState state = contents.vehicles[car].state();
    change(state);
    contents.vehicles[car].set_state(std::move(state), assembly(car));
  }
};

Result<World> World::create(const WorldSpec& spec, Simd simd) {
  const StandardFloatMode mode;
  auto contents = build_contents(spec);
  if (!contents) return contents.error();
  auto fields = describe_world(spec, *contents);
  return World(std::make_unique<Impl>(
      Impl{spec.config, std::move(fields), std::move(*contents), Simulation(spec.config, simd)}));
}

World::World(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::step() {
  const StandardFloatMode mode;
  impl_->simulation.step(impl_->contents.stage);
}

void World::set_workers(Workers workers) { impl_->simulation.set_workers(std::move(workers)); }

const WorldConfig& World::config() const { return impl_->config; }
std::span<const ConfigField> World::config_fields() const { return impl_->fields; }

std::vector<BodyState> World::bodies() const {
  const StandardFloatMode mode;
  return body_states(impl_->contents);
}

std::vector<Contact> World::contacts() const {
  const StandardFloatMode mode;
  return contact_list(impl_->contents);
}

BodyState World::car(std::size_t car) const {
  const StandardFloatMode mode;
  const Vehicle& vehicle = impl_->contents.vehicles[car];
  return primary_state(impl_->assembly(car), vehicle.body_name(vehicle.layout().chassis));
}

Pose World::part_pose(std::size_t car, std::size_t part) const {
  const StandardFloatMode mode;
  const CarModel::Part& placed = impl_->contents.vehicles[car].layout().parts[part];
  return pose_in_world(impl_->assembly(car), placed.wheel, placed.pose);
}

bool World::is_broken(std::size_t car, std::size_t part) const {
  return impl_->contents.vehicles[car].state().broken[part] != 0;
}

void World::set_throttle(std::size_t car, Throttle throttle) {
  const auto bounded = [](double value) {
    return value > 0 ? std::min(value, Vehicle::greatest_throttle) : 0;
  };
  throttle = {bounded(throttle.impulse), bounded(throttle.top_speed)};
  const Throttle now = impl_->contents.vehicles[car].state().throttle;
  if (throttle.impulse == now.impulse && throttle.top_speed == now.top_speed) return;
  impl_->change_car(car, [&](VehicleState& state) { state.throttle = throttle; });
}

void World::set_broken(std::size_t car, std::size_t part, bool broken) {
  impl_->change_car(car, [&](VehicleState& state) { state.broken[part] = broken ? 1 : 0; });
}

void World::teleport_car(std::size_t car, const Pose& pose, Vec3 velocity) {
  const StandardFloatMode mode;
  impl_->assembly(car).place(normalized(pose));
  impl_->contents.vehicles[car].launch(velocity, impl_->assembly(car));
}

void World::freeze_car(std::size_t car, bool frozen) {
  const StandardFloatMode mode;
  Assembly& assembly = impl_->assembly(car);
  if (assembly.frozen == frozen) return;
  assembly.frozen = frozen;
  assembly.refresh();
  impl_->contents.vehicles[car].launch({}, assembly);
}

MaybeError World::scale_car(std::size_t car, double scale) {
  if (auto error = check_scale(scale)) return error;
  impl_->change_car(car, [&](VehicleState& state) { state.scale = scale; });
  return std::nullopt;
}

void World::save_state(std::vector<std::uint8_t>& out, StateLegend* legend) const {
  ByteWriter write(out, legend);
  for (const Vehicle& vehicle : impl_->contents.vehicles) {
    name_owner(write, vehicle.body_name(vehicle.layout().chassis));
    transfer_vehicle(write, vehicle.state(), vehicle.layout());
  }
  write_stage(write, impl_->contents.stage);
  if (legend != nullptr) name_bodies(impl_->contents, *legend);
}

MaybeError World::load_state(std::span<const std::uint8_t> state) {
  const StandardFloatMode mode;
  std::vector<Vehicle>& vehicles = impl_->contents.vehicles;
  ByteReader reader(state);
  std::vector<VehicleState> cars;
  for (const Vehicle& vehicle : vehicles) {
    transfer_vehicle(reader, cars.emplace_back(vehicle.state()), vehicle.layout());
    if (!reader.ok()) break;
    if (auto error = check_vehicle_state(cars.back())) {
      return error->within(item_path("state.cars", std::to_string(cars.size() - 1)));
    }
  }
  if (auto error = impl_->loading.read(reader, impl_->contents.stage))
    return error->within("state");
  if (!reader.rest().empty()) return Error{"state", "has bytes left over"};

  for (std::size_t i = 0; i < cars.size(); ++i)
    vehicles[i].set_state(std::move(cars[i]), impl_->assembly(i));
  impl_->loading.apply(impl_->contents.stage);
  return std::nullopt;
}

}  // namespace pitwall
