// Which engine runs each physics version, and `Race` and `Lab` over it.
#include "sim/engine.hpp"

#include <algorithm>

#include "sim/current_engine.hpp"
#include "sim/released/physics_1.hpp"

namespace pitwall {
namespace {

constexpr Engine current_engine{current_constants, find_material, current_track_geometry,
                                create_current_race, create_current_lab};

struct PhysicsVersion {
  std::uint32_t number;
  const Engine* engine;
  Rules (*fixed_rules)() = nullptr;  ///< Null if it takes them from its setup.
};

constexpr auto known_versions = std::to_array<PhysicsVersion>({
    {1, &physics_1::engine, physics_1::rules},
    {1001, &physics_1::engine, physics_1::rules},  // Version 1 under contact order policy 0.
    {current_physics_version, &current_engine},
});

Error lacks_version(std::uint32_t physics_version) {
  return {"physics_version", "this build lacks version " + std::to_string(physics_version)};
}

}  // namespace

const Engine* find_engine(std::uint32_t physics_version) {
  const auto found = std::ranges::find(known_versions, physics_version, &PhysicsVersion::number);
  return found != known_versions.end() ? found->engine : nullptr;
}

std::span<const std::uint32_t> physics_versions() {
  static constexpr auto numbers = [] {
    std::array<std::uint32_t, known_versions.size()> all{};
    std::ranges::transform(known_versions, all.begin(), &PhysicsVersion::number);
    return all;
  }();
  return numbers;
}

std::optional<Rules> fixed_rules(std::uint32_t physics_version) {
  const auto found = std::ranges::find(known_versions, physics_version, &PhysicsVersion::number);
  if (found == known_versions.end() || found->fixed_rules == nullptr) return std::nullopt;
  return found->fixed_rules();
}

Result<Race> Race::create(const RaceSetup& setup, Simd simd) {
  const Engine* engine = find_engine(setup.physics_version);
  if (engine == nullptr) return lacks_version(setup.physics_version);
  Result<std::unique_ptr<RaceRun>> run = engine->create_race(setup, simd);
  if (!run) return run.error();
  return Race(*std::move(run));
}

Race::Race(std::unique_ptr<RaceRun> run) : run_(std::move(run)) {}
Race::Race(Race&&) noexcept = default;
Race& Race::operator=(Race&&) noexcept = default;
Race::~Race() = default;

void Race::step(std::span<const Input> inputs) { run_->step(inputs); }
std::uint32_t Race::frame() const { return run_->frame(); }
std::size_t Race::seats() const { return run_->seats(); }
std::uint32_t Race::round() const { return run_->round(); }
bool Race::started() const { return run_->started(); }
std::int32_t Race::clock_frames() const { return run_->clock_frames(); }
bool Race::on_course(std::uint8_t seat) const { return run_->on_course(seat); }
bool Race::over() const { return run_->over(); }
bool Race::can_use(std::uint8_t seat, Skill skill) const { return run_->can_use(seat, skill); }
SkillState Race::skills(std::uint8_t seat) const { return run_->skills(seat); }
std::optional<RoadView> Race::road_ahead(std::uint8_t seat, double distance) const {
  return run_->road_ahead(seat, distance);
}
std::vector<Standing> Race::standings() const { return run_->standings(); }
std::span<const RaceEvent> Race::events() const { return run_->events(); }
std::span<const Effect> Race::effects() const { return run_->effects(); }
const World& Race::world() const { return run_->world(); }
const Rules& Race::rules() const { return run_->rules(); }
std::size_t Race::grid_slot(std::uint8_t seat) const { return run_->grid_slot(seat); }
void Race::set_workers(Workers workers) { run_->set_workers(std::move(workers)); }
std::uint64_t Race::hash() const { return run_->hash(); }
Snapshot Race::snapshot() const { return run_->snapshot(); }
Snapshot Race::labelled_snapshot() const { return run_->labelled_snapshot(); }
MaybeError Race::restore(const Snapshot& snapshot) { return run_->restore(snapshot); }

Result<Lab> Lab::create(const SceneSpec& scene, Simd simd) {
  const std::uint32_t version = scene.world.config.physics_version;
  const Engine* engine = find_engine(version);
  if (engine == nullptr) return lacks_version(version).within("world");
  Result<std::unique_ptr<LabRun>> run = engine->create_lab(scene, simd);
  if (!run) return run.error();
  return Lab(*std::move(run));
}

Lab::Lab(std::unique_ptr<LabRun> run) : run_(std::move(run)) {}
Lab::Lab(Lab&&) noexcept = default;
Lab& Lab::operator=(Lab&&) noexcept = default;
Lab::~Lab() = default;

void Lab::step() { run_->step(); }
std::uint32_t Lab::frame() const { return run_->frame(); }
const World& Lab::world() const { return run_->world(); }
void Lab::set_workers(Workers workers) { run_->set_workers(std::move(workers)); }
std::uint64_t Lab::hash() const { return run_->hash(); }
Snapshot Lab::snapshot() const { return run_->snapshot(); }
Snapshot Lab::labelled_snapshot() const { return run_->labelled_snapshot(); }
MaybeError Lab::restore(const Snapshot& snapshot) { return run_->restore(snapshot); }

}  // namespace pitwall
