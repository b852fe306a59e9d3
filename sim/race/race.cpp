#include "pitwall/sim/race.hpp"

#include <algorithm>

#include "sim/math/float_mode.hpp"
#include "sim/race/course.hpp"
#include "sim/race/racer.hpp"
#include "sim/race/saved_state.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t green_light_frame = race_count("RACE_COUNTDOWN_FRAMES");

double distance_to_path(Vec3 place, Vec3 from, Vec3 path) {
  const double share = dot(place - from, path) / std::max(dot(path, path), 1e-12);
  return length(from + path * std::clamp(share, 0.0, 1.0) - place);
}

}  // namespace

struct Race::Impl {
  struct State {
    std::uint32_t frame = 0;
    std::vector<Racer> racers;  ///< By grid slot.

    template <class Io, class Self>
    static void transfer(Io& io, Self& state) {
      PITWALL_FIELDS(io, state.frame);
      for (auto& racer : state.racers) Racer::transfer(io, racer);
    }
  };

  Course course;
  World world;
  SavedState saved;
  State state;
  std::vector<RaceEvent> events;

  [[nodiscard]] std::size_t count() const { return course.cars.size(); }

  void line_up() {
    state.racers.resize(count());
    events.reserve(count());
    for (std::size_t slot = 0; slot < count(); ++slot) {
      const Vec3 place = course.grid_pose(slot) * course.cars[slot].middle;
      state.racers[slot].put_down(
          course.checkpoints.put_down(0, slot_distance(slot, count()), place));
      world.freeze_car(slot, true);
    }
  }

  void park(std::size_t slot) {
    world.teleport_car(slot, course.parking_pose(slot));
    world.freeze_car(slot, true);
  }

  // Slot by slot, and quits first, so that the order of a frame's inputs means nothing.
  void apply(std::span<const Input> inputs) {
    for (std::size_t slot = 0; slot < count(); ++slot) {
      Racer& racer = state.racers[slot];
      const std::uint8_t seat = course.seats[slot];
      const auto quits = [&](Input in) { return in.seat == seat && in.action == Action::quit; };
      if (racer.status == RacerStatus::running && std::ranges::any_of(inputs, quits)) {
        racer.status = RacerStatus::quit;
        events.push_back({seat, RaceEvent::Kind::quit});
        park(slot);
      }
      for (const Input& input : inputs) {
        if (input.seat == seat && input.action == Action::press && can_use(slot, input.skill)) {
          racer.skills.press(input.skill);
        }
      }
      racer.skills.act(world, slot);
    }
  }

  [[nodiscard]] bool can_use(std::size_t slot, Skill skill) const {
    const Racer& racer = state.racers[slot];
    return state.frame >= green_light_frame && racer.on_course() && racer.skills.ready(skill);
  }

  void release_grid() {
    for (std::size_t slot = 0; slot < count(); ++slot) {
      if (state.racers[slot].on_course()) world.freeze_car(slot, false);
    }
  }

  void judge() {
    for (std::size_t slot = 0; slot < count(); ++slot) {
      Racer& racer = state.racers[slot];
      if (!racer.on_course()) continue;
      const Pose pose = world.car(slot).pose;
      const auto ruling =
          racer.judge(course.checkpoints, pose * course.cars[slot].middle,
                      rotate(pose.rotation, {0, 1, 0}), state.frame - green_light_frame);
      if (ruling) events.push_back({course.seats[slot], *ruling});
      if (!racer.on_course()) park(slot);
    }
  }

  [[nodiscard]] bool is_clear(Vec3 place, double radius) const {
    for (std::size_t other = 0; other < count(); ++other) {
      if (!state.racers[other].on_course()) continue;
      const Vec3 path = world.car(other).velocity * race_constant("RESPAWN_LOOK_AHEAD_S");
      if (distance_to_path(place, state.racers[other].progress.place, path) <
          radius + course.cars[other].radius() + race_constant("RESPAWN_GAP")) {
        return false;
      }
    }
    return true;
  }

  /// Takes the first clear lane, if there is one. Each respawn tries another lane first, so that a
  /// car does not meet the same obstacle for ever.
  void try_respawn(std::size_t slot) {
    Racer& racer = state.racers[slot];
    const CarBox& car = course.cars[slot];
    const std::uint32_t checkpoint = racer.respawn_checkpoint();
    constexpr double past = race_constant("GRID_SETBACK");
    const Section road = course.route.at(course.checkpoints.window(checkpoint).distance + past);
    for (std::uint32_t lane = 0; lane < race_count("GRID_LANES"); ++lane) {
      const Pose pose = stand_in_lane(road, racer.respawns + lane, car);
      if (!is_clear(pose * car.middle, car.radius())) continue;
      world.freeze_car(slot, false);
      world.teleport_car(slot, pose);
      racer.put_down(course.checkpoints.put_down(checkpoint, past, pose * car.middle));
      return;
    }
  }

  void respawn() {
    for (std::size_t slot = 0; slot < count(); ++slot) {
      const Racer& racer = state.racers[slot];
      if (racer.status == RacerStatus::running && racer.awaits_respawn) try_respawn(slot);
    }
  }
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
  auto impl = std::make_unique<Impl>(Impl{*std::move(course), *std::move(world), std::move(saved)});
  impl->line_up();
  return Race(std::move(impl));
}

void Race::step(std::span<const Input> inputs) {
  const StandardFloatMode float_mode;
  impl_->events.clear();
  if (!over()) {
    impl_->apply(inputs);
    if (frame() == green_light_frame) impl_->release_grid();
    impl_->world.step();
    if (started()) impl_->judge();
    impl_->respawn();
  }
  ++impl_->state.frame;
}

std::uint32_t Race::frame() const { return impl_->state.frame; }
bool Race::started() const { return frame() >= green_light_frame; }

bool Race::over() const {
  const std::vector<Racer>& racers = impl_->state.racers;
  return frame() >= impl_->course.last_frame ||
         std::ranges::find(racers, RacerStatus::running, &Racer::status) == racers.end();
}

bool Race::can_use(std::uint8_t seat, Skill skill) const {
  return seat < impl_->count() && !over() && impl_->can_use(grid_slot(seat), skill);
}

std::vector<Standing> Race::standings() const {
  const StandardFloatMode float_mode;
  return rank_racers(impl_->state.racers, impl_->course.seats, impl_->course.checkpoints);
}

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
  const auto is_valid = [&](const Impl::State& state) {
    return std::ranges::all_of(
        state.racers, [&](const Racer& racer) { return racer.valid(impl_->course.checkpoints); });
  };
  MaybeError error = impl_->saved.restore(snapshot, impl_->state, impl_->world, is_valid);
  if (!error) impl_->events.clear();
  return error;
}

}  // namespace pitwall
