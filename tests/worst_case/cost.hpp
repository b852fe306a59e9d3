// What a scene or a race costs, for the search and for the test of its finds.
#pragma once

#include <algorithm>
#include <ctime>
#include <stdexcept>

#include "pitwall/sim/lab.hpp"
#include "server/content/content.hpp"

namespace pitwall::worst_case {

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}

struct FrameCost {
  StepCounters counters;
  double cpu_ms = 0;

  [[nodiscard]] std::uint64_t work() const { return counters.work; }
};

/// Each frame's time is the least of `runs`, which leaves out what else the machine was doing.
inline std::vector<FrameCost> frame_costs(const SceneSpec& scene, int runs = 1) {
  std::vector<FrameCost> costs(scene.frames, {.cpu_ms = 1e300});
  for (int run = 0; run < runs; ++run) {
    Lab lab = or_throw(Lab::create(scene));
    for (FrameCost& cost : costs) {
      const std::clock_t start = std::clock();
      lab.step();
      const double ms = 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      cost = {lab.world().counters(), std::min(cost.cpu_ms, ms)};
    }
  }
  return costs;
}

inline FrameCost costliest(const std::vector<FrameCost>& costs) {
  return std::ranges::max(costs, {}, &FrameCost::work);
}

/// Refuses a scene whose cars and track could not meet in a race.
inline MaybeError check_legal(const SceneSpec& scene) {
  RaceSetup setup{.track = scene.track.value()};
  for (const CarPlacement& placement : scene.world.cars) setup.cars.push_back(placement.car);
  const Result<Race> race = Race::create(setup);
  return race ? MaybeError{} : race.error();
}

/// The mean work of a frame in the first five seconds of a race of `guest` and seven built-in cars,
/// all with their weapons in use.
inline double mean_race_work(const CarSpec& guest) {
  constexpr int frames = 5 * frames_per_second;
  static const RaceSetup field = [] {
    RaceSetup setup{.track = or_throw(load_track("jungle"))};
    const std::vector<std::string> names = game_car_names();
    for (std::size_t seat = 0; seat < 7; ++seat) {
      setup.cars.push_back(or_throw(load_car(names[seat % names.size()])));
    }
    return setup;
  }();
  RaceSetup setup = field;
  setup.cars.push_back(guest);
  Race race = or_throw(Race::create(setup));
  std::vector<Input> presses;
  presses.reserve(setup.cars.size());
  for (std::uint8_t seat = 0; seat < 8; ++seat)
    presses.push_back({seat, Action::press, Skill::weapon});
  while (!race.started()) race.step({});
  std::uint64_t work = 0;
  for (int frame = 0; frame < frames; ++frame) {
    race.step(presses);
    work += race.world().counters().work;
  }
  return static_cast<double>(work) / frames;
}

/// That mean, over the same with an eighth built-in car for the guest.
inline double guest_factor(const CarSpec& guest) {
  static const double usual = mean_race_work(or_throw(load_car("control")));
  return mean_race_work(guest) / usual;
}

}  // namespace pitwall::worst_case
