// Puts the archive of physics 1 behind the engine interface.
#include "sim/released/physics_1.hpp"

#include <algorithm>
#include <v1/sim/race/road.hpp>

#include "sim/math/assert.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/released/physics_1_refusals.hpp"
#include "sim/released/physics_1_types.hpp"

namespace pitwall::physics_1 {
namespace {

class ArchivedWorld final : public ReleasedWorld {
 public:
  /// `cars` are in the world's order.
  ArchivedWorld(const v1::World& archived, std::vector<CarSpec> cars)
      : archived_(archived),
        config_(convert<WorldConfig>(archived.config())),
        cars_(std::move(cars)) {}

  /// Call it after each change to the archived world.
  void refresh() { Converter().copy(archived_.blows(), blows_); }

  const WorldConfig& config() const override { return config_; }
  std::vector<BodyState> bodies() const override {
    return convert<std::vector<BodyState>>(archived_.bodies());
  }
  std::vector<Contact> contacts() const override {
    return convert<std::vector<Contact>>(archived_.contacts());
  }
  std::size_t contact_count() const override { return archived_.contact_count(); }
  std::span<const Blow> blows() const override { return blows_; }
  BodyState car(std::size_t car) const override { return convert<BodyState>(archived_.car(car)); }
  const CarSpec& car_spec(std::size_t car) const override { return cars_[car]; }
  bool on_ground(std::size_t car) const override { return archived_.on_ground(car); }
  Pose part_pose(std::size_t car, std::size_t part) const override {
    return convert<Pose>(archived_.part_pose(car, part));
  }
  bool is_broken(std::size_t car, std::size_t part) const override {
    return archived_.is_broken(car, part);
  }
  double damage(std::size_t car, std::size_t part) const override {
    return archived_.damage(car, part);
  }

  void save_state(std::vector<std::uint8_t>& out, StateLegend* legend) const override {
    if (legend == nullptr) return archived_.save_state(out);
    auto longer = convert<v1::StateLegend>(*legend);
    archived_.save_state(out, &longer);
    *legend = convert<StateLegend>(longer);
  }

 private:
  const v1::World& archived_;
  WorldConfig config_;
  std::vector<CarSpec> cars_;
  std::vector<Blow> blows_;
};

/// What a race and a scene have in common. `Archived` is a `v1::Race` or a `v1::Lab`.
template <class Interface, class Archived>
class ArchivedRun : public Interface {
 public:
  ArchivedRun(Archived run, std::vector<CarSpec> cars)
      : archived_(std::move(run)), world_(archived_.world(), std::move(cars)) {}

  std::uint32_t frame() const override { return archived_.frame(); }
  const World& world() const override { return world_.as_world(); }
  void set_workers(Workers workers) override {
    archived_.set_workers(convert<v1::Workers>(workers));
  }
  std::uint64_t hash() const override { return archived_.hash(); }
  Snapshot snapshot() const override { return convert<Snapshot>(archived_.snapshot()); }
  Snapshot labelled_snapshot() const override {
    return convert<Snapshot>(archived_.labelled_snapshot());
  }

  MaybeError restore(const Snapshot& snapshot) override {
    const v1::MaybeError error = archived_.restore(convert<v1::Snapshot>(snapshot));
    refresh();
    return convert<MaybeError>(error);
  }

 protected:
  /// Copies the lists that are handed out as spans.
  virtual void refresh() { world_.refresh(); }

  Archived& archived() { return archived_; }
  const Archived& archived() const { return archived_; }

 private:
  Archived archived_;
  ArchivedWorld world_;
};

class ArchivedLab final : public ArchivedRun<LabRun, v1::Lab> {
 public:
  using ArchivedRun::ArchivedRun;

  void step() override {
    archived().step();
    refresh();
  }
};

/// Physics 1 pinned the game's numbers among its constants.
Rules archived_rules() {
  constexpr auto rows = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"BOOST_COST", "skills.boost.cost"},
      {"BOOST_FRAMES", "skills.boost.frames"},
      {"BOOST_RECHARGE_FRAMES", "skills.boost.cooldown_frames"},
      {"BOOST_IMPULSE", "skills.boost.impulse_factor"},
      {"BOOST_TOP_SPEED", "skills.boost.top_speed_factor"},
      {"BRAKE_COST", "skills.brake.cost"},
      {"BRAKE_FRAMES", "skills.brake.frames"},
      {"BRAKE_FORCE", "skills.brake.force"},
      {"JUMP_COST", "skills.jump.cost"},
      {"JUMP_RECHARGE_FRAMES", "skills.jump.cooldown_frames"},
      {"JUMP_SPEED", "skills.jump.speed_mps"},
      {"SLAM_COST", "skills.slam.cost"},
      {"SLAM_RECHARGE_FRAMES", "skills.slam.cooldown_frames"},
      {"SLAM_SPEED", "skills.slam.speed_mps"},
      {"SWERVE_COST", "skills.swerve.cost"},
      {"SWERVE_FORCE", "skills.swerve.force"},
      {"SWERVE_TOP_SPEED", "skills.swerve.top_speed_factor"},
      {"STABILIZE_COST", "skills.stabilize.cost"},
      {"STABILIZE_RATE", "skills.stabilize.rate"},
      {"STABILIZE_TORQUE", "skills.stabilize.torque_nm"},
      {"BLADE_COST", "skills.weapon.blade.cost"},
      {"RAM_COST", "skills.weapon.ram.cost"},
      {"RAM_PUSH_FRAMES", "skills.weapon.ram.frames"},
      {"RAM_RELOAD_FRAMES", "skills.weapon.ram.cooldown_frames"},
      {"DART_COST", "skills.weapon.launcher.cost"},
      {"DART_RELOAD_FRAMES", "skills.weapon.launcher.cooldown_frames"},
      {"DAMAGE_FREE_J", "damage.free_j"},
      {"DAMAGE_WEAPON_FACTOR", "damage.weapon_factor"},
      {"RESPAWN_PENALTY_S", "respawn.penalty_s"},
      {"RACE_COUNTDOWN_FRAMES", "grid.countdown_frames"},
      {"GRID_STAGGER", "grid.stagger"},
      {"GRID_LANES", "grid.columns"},
      {"GRID_SPREAD", "grid.spread"},
      {"RACE_TIME_LIMIT_S", "time_limit.base_s"},
      {"RACE_TIME_LIMIT_S_PER_M", "time_limit.per_metre_s"},
  });
  Rules rules{.name = "physics 1"};
  const std::vector<RuleField> fields = rule_fields(rules);
  const auto constants = v1::pinned_constants(1);
  for (const auto& [constant, path] : rows) {
    const double value = std::ranges::find(constants, constant, &v1::PinnedConstant::name)->value;
    const MaybeError error = std::ranges::find(fields, path, &RuleField::path)->set(value);
    PITWALL_ASSERT(!error);
  }
  return rules;
}

class ArchivedRace final : public ArchivedRun<RaceRun, v1::Race> {
 public:
  using ArchivedRun::ArchivedRun;

  void step(std::span<const Input> inputs) override {
    Converter().copy(inputs, inputs_);
    archived().step(inputs_);
    refresh();
  }

  const Rules& rules() const override { return rules_; }
  std::size_t seats() const override { return archived().seats(); }
  std::uint32_t round() const override { return archived().round(); }
  bool started() const override { return archived().started(); }
  std::int32_t clock_frames() const override { return archived().clock_frames(); }
  bool on_course(std::uint8_t seat) const override { return archived().on_course(seat); }
  bool over() const override { return archived().over(); }
  bool can_use(std::uint8_t seat, Skill skill) const override {
    return archived().can_use(seat, convert<v1::Skill>(skill));
  }
  SkillState skills(std::uint8_t seat) const override {
    return convert<SkillState>(archived().skills(seat));
  }
  std::vector<Standing> standings() const override {
    return convert<std::vector<Standing>>(archived().standings());
  }
  std::span<const RaceEvent> events() const override { return events_; }
  std::span<const Effect> effects() const override { return effects_; }
  std::size_t grid_slot(std::uint8_t seat) const override { return archived().grid_slot(seat); }

 protected:
  void refresh() override {
    ArchivedRun::refresh();
    Converter().copy(archived().events(), events_);
    Converter().copy(archived().effects(), effects_);
  }

 private:
  Rules rules_ = archived_rules();
  std::vector<v1::Input> inputs_;
  std::vector<RaceEvent> events_;
  std::vector<Effect> effects_;
};

std::span<const PinnedConstant> constants(std::uint32_t physics_version) {
  static const auto plain = convert<std::vector<PinnedConstant>>(v1::pinned_constants(1));
  static const auto control = convert<std::vector<PinnedConstant>>(v1::pinned_constants(1001));
  return physics_version == 1 ? plain : control;
}

std::optional<Material> find_material(std::string_view name) {
  return convert<std::optional<Material>>(v1::find_material(name));
}

Result<TrackGeometry> track_geometry(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<v1::TrackSpec> spec = convert_spec<v1::TrackSpec>(track);
  if (!spec) return spec.error();
  const v1::Result<v1::Route> route = v1::Route::build(*spec);
  if (!route) return convert<Error>(route.error());
  v1::WorldSpec world;
  if (const auto error = v1::add_track(*spec, *route, world)) return convert<Error>(*error);
  Result<std::vector<BodySpec>> bodies = convert_spec<std::vector<BodySpec>>(world.bodies);
  if (!bodies) return bodies.error();
  return TrackGeometry{convert<std::vector<TrackGeometry::Section>>(route->sections()),
                       *std::move(bodies)};
}

Result<std::unique_ptr<RaceRun>> create_race(const RaceSetup& setup, Simd simd) {
  if (auto error = check_nothing_newer(setup)) return *error;
  const Result<v1::RaceSetup> spec = convert_spec<v1::RaceSetup>(setup);
  if (!spec) return spec.error();
  v1::Result<v1::Race> race = v1::Race::create(*spec, convert<v1::Simd>(simd));
  if (!race) return convert<Error>(race.error());
  std::vector<CarSpec> cars(setup.cars.size());
  for (std::size_t seat = 0; seat < cars.size(); ++seat) {
    cars[race->grid_slot(static_cast<std::uint8_t>(seat))] = setup.cars[seat];
  }
  return std::unique_ptr<RaceRun>(
      std::make_unique<ArchivedRace>(*std::move(race), std::move(cars)));
}

Result<std::unique_ptr<LabRun>> create_lab(const SceneSpec& scene, Simd simd) {
  if (auto error = check_nothing_newer(scene)) return *error;
  const Result<v1::SceneSpec> spec = convert_spec<v1::SceneSpec>(scene);
  if (!spec) return spec.error();
  v1::Result<v1::Lab> lab = v1::Lab::create(*spec, convert<v1::Simd>(simd));
  if (!lab) return convert<Error>(lab.error());
  std::vector<CarSpec> cars;
  cars.reserve(scene.world.cars.size());
  for (const CarPlacement& placement : scene.world.cars) cars.push_back(placement.car);
  return std::unique_ptr<LabRun>(std::make_unique<ArchivedLab>(*std::move(lab), std::move(cars)));
}

}  // namespace

const Engine engine{constants, find_material, track_geometry, create_race, create_lab};

Rules rules() { return archived_rules(); }

}  // namespace pitwall::physics_1
