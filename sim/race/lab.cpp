#include "pitwall/sim/lab.hpp"

#include <algorithm>

#include "sim/math/float_mode.hpp"
#include "sim/race/damage.hpp"
#include "sim/race/road.hpp"
#include "sim/race/saved_state.hpp"
#include "sim/race/skills.hpp"

namespace pitwall {

struct Lab::Impl {
  struct State {
    std::uint32_t frame = 0;
    std::vector<Skills> skills;  ///< By car.

    template <class Io, class Self>
    static void transfer(Io& io, Self& state) {
      PITWALL_FIELDS(io, state.frame);
      for (auto& car : state.skills) Skills::transfer(io, car);
    }
  };

  World world;
  SavedState saved;
  std::vector<SceneInput> inputs;
  State state;
  DamageSettler damage;
};

Lab::Lab(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Lab::Lab(Lab&&) noexcept = default;
Lab& Lab::operator=(Lab&&) noexcept = default;
Lab::~Lab() = default;

Result<Lab> Lab::create(const SceneSpec& scene, Simd simd) {
  const StandardFloatMode float_mode;
  WorldSpec spec = scene.world;
  if (scene.track) {
    const Result<Route> route = Route::build(*scene.track);
    if (!route) return route.error().within("track");
    if (auto error = add_track(*scene.track, *route, spec)) return error->within("track");
  }
  for (const SceneInput& input : scene.inputs) {
    if (input.car >= spec.cars.size()) return Error{"inputs", "name a car that the scene lacks"};
  }
  Result<World> world = World::create(spec, simd);
  if (!world) return world.error();
  SavedState saved({{"race_rules", ConfigField::Kind::integer, 0}}, *world);
  Impl::State state;
  for (const CarPlacement& placement : spec.cars) state.skills.emplace_back(placement.car);
  return Lab(std::make_unique<Impl>(
      Impl{*std::move(world), std::move(saved), scene.inputs, std::move(state)}));
}

void Lab::step() {
  const StandardFloatMode float_mode;
  auto& [frame, skills] = impl_->state;
  World& world = impl_->world;
  for (const SceneInput& input : impl_->inputs) {
    if (is_hold(input.skill) && frame == input.until) skills[input.car].release(input.skill);
  }
  for (const auto& [car, skill, first, until] : impl_->inputs) {
    const bool again = !is_hold(skill) && frame > first && frame < until.value_or(0);
    if (frame != first && !again) continue;
    skills[car].press(skill, world, car);
    if (frame == until) skills[car].release(skill);
  }
  for (std::size_t car = 0; car < skills.size(); ++car) skills[car].act(world, car);
  world.step();
  impl_->damage.settle(world);
  ++frame;
}

std::uint32_t Lab::frame() const { return impl_->state.frame; }
const World& Lab::world() const { return impl_->world; }
void Lab::set_workers(Workers workers) { impl_->world.set_workers(std::move(workers)); }
std::uint64_t Lab::hash() const { return impl_->saved.hash(impl_->state, impl_->world); }
Snapshot Lab::snapshot() const { return impl_->saved.snapshot(impl_->state, impl_->world); }

Snapshot Lab::labelled_snapshot() const {
  return impl_->saved.labelled_snapshot(impl_->state, impl_->world);
}

MaybeError Lab::restore(const Snapshot& snapshot) {
  return impl_->saved.restore(snapshot, impl_->state, impl_->world, [&](const Impl::State& state) {
    for (std::size_t car = 0; car < state.skills.size(); ++car) {
      if (!state.skills[car].valid(impl_->world.car_spec(car))) return false;
    }
    return true;
  });
}

}  // namespace pitwall
