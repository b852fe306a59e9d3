// A scene on the tree's own simulation.
#include "sim/current_engine.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/race/damage.hpp"
#include "sim/race/road.hpp"
#include "sim/race/rule_fields.hpp"
#include "sim/race/saved_state.hpp"
#include "sim/race/skills.hpp"
#include "sim/race/zones.hpp"

namespace pitwall {
namespace {

struct LabState {
  std::uint32_t frame = 0;
  std::vector<Skills> skills;  ///< By car.

  template <class Io, class Self>
  static void transfer(Io& io, Self& state) {
    PITWALL_FIELDS(io, state.frame);
    for (auto& car : state.skills) Skills::transfer(io, car);
  }
};

std::vector<ConfigField> lab_config_fields(const SceneSpec& scene) {
  std::vector<ConfigField> fields = scene_rule_config(scene.rules);
  fields.insert(fields.begin(), {"race_rules", ConfigField::Kind::integer, 0});
  return fields;
}

class CurrentLab final : public LabRun {
 public:
  CurrentLab(const SceneSpec& scene, World world)
      : world_(std::move(world)),
        saved_(lab_config_fields(scene)),
        inputs_(scene.inputs),
        rules_(scene.rules),
        damage_(scene.rules) {
    for (const CarPlacement& placement : scene.world.cars)
      state_.skills.emplace_back(placement.car);
  }

  void step() override {
    const StandardFloatMode float_mode;
    auto& [frame, skills] = state_;
    for (const SceneInput& input : inputs_) {
      if (is_hold(input.skill) && frame == input.until) skills[input.car].release(input.skill);
    }
    for (const auto& [car, skill, first, until] : inputs_) {
      const bool again = !is_hold(skill) && frame > first && frame < until.value_or(0);
      if (frame != first && !again) continue;
      skills[car].press(skill, rules_.skills, world_, car);
      if (frame == until) skills[car].release(skill);
    }
    for (std::size_t car = 0; car < skills.size(); ++car) skills[car].act(rules_, world_, car);
    world_.step();
    for (const Hit& hit : damage_.settle(world_)) {
      if (hit.weapon) skills[hit.car].take_hit(hit, rules_.skills, skills[hit.by]);
    }
    for (std::size_t car = 0; car < skills.size(); ++car) skills[car].recharge(world_, car, frame);
    ++frame;
  }

  std::uint32_t frame() const override { return state_.frame; }
  const World& world() const override { return world_; }
  void set_workers(Workers workers) override { world_.set_workers(std::move(workers)); }
  std::uint64_t hash() const override { return saved_.hash(state_, world_); }
  Snapshot snapshot() const override { return saved_.snapshot(state_, world_); }
  Snapshot labelled_snapshot() const override { return saved_.labelled_snapshot(state_, world_); }

  MaybeError restore(const Snapshot& snapshot) override {
    return saved_.restore(snapshot, state_, world_, [&](const LabState& state) {
      for (std::size_t car = 0; car < state.skills.size(); ++car) {
        if (!state.skills[car].valid(rules_.skills, world_.car_spec(car))) return false;
      }
      return true;
    });
  }

 private:
  World world_;
  SavedState saved_;
  std::vector<SceneInput> inputs_;
  Rules rules_;
  LabState state_;
  DamageSettler damage_;
};

}  // namespace

Result<std::unique_ptr<LabRun>> create_current_lab(const SceneSpec& scene, Simd simd) {
  const StandardFloatMode float_mode;
  if (auto error = check_rules(scene.rules)) return error->within("rules");
  WorldSpec spec = scene.world;
  spec.skills = scene.rules.skills;
  spec.cars_touch = scene.rules.cars_touch;
  std::optional<Route> route;
  if (scene.track) {
    Result<Route> built = Route::build(*scene.track);
    if (!built) return built.error().within("track");
    route = *std::move(built);
    if (auto error = add_track(*scene.track, *route, spec)) return error->within("track");
  }
  if (auto error = place_zones(scene.zones, route ? &*route : nullptr, spec)) return *error;
  for (const SceneInput& input : scene.inputs) {
    if (input.car >= spec.cars.size()) return Error{"inputs", "name a car that the scene lacks"};
  }
  Result<World> world = World::create(spec, simd);
  if (!world) return world.error();
  return std::unique_ptr<LabRun>(std::make_unique<CurrentLab>(scene, *std::move(world)));
}

}  // namespace pitwall
