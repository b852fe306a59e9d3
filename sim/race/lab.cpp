#include "pitwall/sim/lab.hpp"

#include <algorithm>

#include "sim/math/float_mode.hpp"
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
  std::vector<SceneInput> inputs;
  for (const SceneInput& input : scene.inputs) {
    if (input.car >= spec.cars.size()) return Error{"inputs", "name a car that the scene lacks"};
    if (spec.cars[input.car].motor) inputs.push_back(input);
  }
  Result<World> world = World::create(spec, simd);
  if (!world) return world.error();
  SavedState saved({{"race_rules", ConfigField::Kind::integer, 0}}, *world);
  return Lab(std::make_unique<Impl>(Impl{*std::move(world),
                                         std::move(saved),
                                         std::move(inputs),
                                         {0, std::vector<Skills>(spec.cars.size())}}));
}

void Lab::step() {
  auto& [frame, skills] = impl_->state;
  for (const SceneInput& input : impl_->inputs) {
    const bool held = frame > input.frame && frame < input.until.value_or(0);
    if (frame == input.frame || held) skills[input.car].press(input.skill);
  }
  for (std::size_t car = 0; car < skills.size(); ++car) skills[car].act(impl_->world, car);
  impl_->world.step();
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
  return impl_->saved.restore(snapshot, impl_->state, impl_->world, [](const Impl::State& state) {
    return std::ranges::all_of(state.skills, &Skills::valid);
  });
}

}  // namespace pitwall
