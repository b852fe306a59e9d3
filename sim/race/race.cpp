// A race on the tree's own simulation.
#include <algorithm>

#include "sim/current_engine.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/race/referee.hpp"
#include "sim/race/saved_state.hpp"
#include "sim/race/starts.hpp"

namespace pitwall {
namespace {

class CurrentRace final : public RaceRun {
 public:
  CurrentRace(const RaceSetup& setup, Course course, World world)
      : saved_(race_config_fields(setup)), referee_(std::move(course), std::move(world)) {}

  void step(std::span<const Input> inputs) override {
    const StandardFloatMode float_mode;
    referee_.step(inputs);
  }

  std::uint32_t frame() const override { return referee_.state.frame; }
  const Rules& rules() const override { return referee_.course.rules; }
  std::size_t seats() const override { return referee_.count(); }
  std::uint32_t round() const override { return referee_.state.round; }
  std::int32_t clock_frames() const override {
    return static_cast<std::int32_t>(referee_.state.frame - referee_.state.green_light);
  }
  bool on_course(std::uint8_t seat) const override {
    return seat < seats() && referee_.state.racers[grid_slot(seat)].on_course();
  }
  bool started() const override { return referee_.started(); }
  bool over() const override { return referee_.over(); }

  bool can_use(std::uint8_t seat, Skill skill) const override {
    return referee_.try_press(grid_slot(seat), skill) == Effect::acted;
  }

  SkillState skills(std::uint8_t seat) const override {
    return seat < seats() ? referee_.state.racers[grid_slot(seat)].skills.state() : SkillState{};
  }

  std::optional<RoadView> road_ahead(std::uint8_t seat, double distance) const override {
    const StandardFloatMode float_mode;
    return on_course(seat) ? referee_.road_ahead(grid_slot(seat), distance) : std::nullopt;
  }

  std::vector<Standing> standings() const override {
    const StandardFloatMode float_mode;
    return referee_.standings();
  }

  std::span<const Effect> effects() const override { return referee_.effects; }
  std::span<const RaceEvent> events() const override { return referee_.events; }
  const World& world() const override { return referee_.world; }

  std::size_t grid_slot(std::uint8_t seat) const override {
    return std::ranges::find(referee_.course.seats, seat) - referee_.course.seats.begin();
  }

  void set_workers(Workers workers) override { referee_.world.set_workers(std::move(workers)); }
  std::uint64_t hash() const override { return saved_.hash(referee_.state, world()); }
  Snapshot snapshot() const override { return saved_.snapshot(referee_.state, world()); }

  Snapshot labelled_snapshot() const override {
    return saved_.labelled_snapshot(referee_.state, world());
  }

  MaybeError restore(const Snapshot& snapshot) override {
    const auto is_valid = [&](const RaceState& state) { return referee_.valid(state); };
    if (auto error = saved_.restore(snapshot, referee_.state, referee_.world, is_valid)) {
      return error;
    }
    referee_.events.clear();
    referee_.effects.clear();
    return std::nullopt;
  }

 private:
  SavedState saved_;
  Referee referee_;
};

}  // namespace

Result<std::unique_ptr<RaceRun>> create_current_race(const RaceSetup& setup, Simd simd) {
  const StandardFloatMode float_mode;
  Result<Course> course = Course::lay_out(setup);
  if (!course) return course.error();
  const Result<WorldSpec> spec = course->world_spec(setup);
  if (!spec) return spec.error();
  Result<World> world = World::create(*spec, simd);
  if (!world) return world.error().within("track");
  if (auto error = fit_grid(*course, *world)) return error->within("track");
  return std::unique_ptr<RaceRun>(
      std::make_unique<CurrentRace>(setup, *std::move(course), *std::move(world)));
}

}  // namespace pitwall
