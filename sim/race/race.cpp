#include "pitwall/sim/race.hpp"

#include <algorithm>

#include "sim/math/float_mode.hpp"
#include "sim/race/referee.hpp"
#include "sim/race/saved_state.hpp"

namespace pitwall {

struct Race::Impl : Referee {
  SavedState saved;
};

Race::Race(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Race::Race(Race&&) noexcept = default;
Race& Race::operator=(Race&&) noexcept = default;
Race::~Race() = default;

Result<Race> Race::create(const RaceSetup& setup, Simd simd) {
  const StandardFloatMode float_mode;
  Result<Course> course = Course::lay_out(setup);
  if (!course) return course.error();
  const Result<WorldSpec> spec = course->world_spec(setup);
  if (!spec) return spec.error();
  Result<World> world = World::create(*spec, simd);
  if (!world) return world.error().within("track");
  SavedState saved(race_config_fields(setup), *world);
  return Race(std::make_unique<Impl>(
      Impl{Referee(*std::move(course), *std::move(world)), std::move(saved)}));
}

void Race::step(std::span<const Input> inputs) {
  const StandardFloatMode float_mode;
  impl_->step(inputs);
}

std::uint32_t Race::frame() const { return impl_->state.frame; }
std::size_t Race::seats() const { return impl_->count(); }
std::uint32_t Race::round() const { return impl_->state.round; }
std::int32_t Race::clock_frames() const {
  return static_cast<std::int32_t>(impl_->state.frame - impl_->state.green_light);
}
bool Race::on_course(std::uint8_t seat) const {
  return seat < seats() && impl_->state.racers[grid_slot(seat)].on_course();
}
bool Race::started() const { return impl_->started(); }
bool Race::over() const { return impl_->over(); }

bool Race::can_use(std::uint8_t seat, Skill skill) const {
  return impl_->try_press(grid_slot(seat), skill) == Effect::acted;
}

SkillState Race::skills(std::uint8_t seat) const {
  return seat < seats() ? impl_->state.racers[grid_slot(seat)].skills.state() : SkillState{};
}

std::vector<Standing> Race::standings() const {
  const StandardFloatMode float_mode;
  return impl_->standings();
}

std::span<const Effect> Race::effects() const { return impl_->effects; }
std::span<const RaceEvent> Race::events() const { return impl_->events; }
const World& Race::world() const { return impl_->world; }

std::size_t Race::grid_slot(std::uint8_t seat) const {
  return std::ranges::find(impl_->course.seats, seat) - impl_->course.seats.begin();
}

void Race::set_workers(Workers workers) { impl_->world.set_workers(std::move(workers)); }
std::uint64_t Race::hash() const { return impl_->saved.hash(impl_->state, impl_->world); }
Snapshot Race::snapshot() const { return impl_->saved.snapshot(impl_->state, impl_->world); }

Snapshot Race::labelled_snapshot() const {
  return impl_->saved.labelled_snapshot(impl_->state, impl_->world);
}

MaybeError Race::restore(const Snapshot& snapshot) {
  const auto is_valid = [&](const RaceState& state) { return impl_->valid(state); };
  if (auto error = impl_->saved.restore(snapshot, impl_->state, impl_->world, is_valid))
    return error;
  impl_->events.clear();
  impl_->effects.clear();
  return std::nullopt;
}

}  // namespace pitwall
