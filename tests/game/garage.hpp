#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "pitwall/client/bot_policy.hpp"
#include "pitwall/sim/lab.hpp"
#include "server/content/content.hpp"

// What the game's tests and figures share.
namespace pitwall::garage {

template <class T>
T sure(Result<T> result) {
  if (result) return *std::move(result);
  std::fprintf(stderr, "%s\n", result.error().message().c_str());
  std::abort();
}

inline CarSpec car(const std::string& name) { return sure(load_car(name)); }

inline std::size_t part_index(const CarSpec& spec, std::string_view name) {
  return std::ranges::find(spec.parts, name, &PartSpec::name) - spec.parts.begin();
}

inline PartSpec& part(CarSpec& spec, std::string_view name) {
  return spec.parts.at(part_index(spec, name));
}

inline BodyState body(const World& world, std::string_view name) {
  const std::vector<BodyState> all = world.bodies();
  return all.at(std::ranges::find(all, name, &BodyState::name) - all.begin());
}

/// From the origin along -Z. The narrowest leaves no room to pass.
inline TrackSpec straight(double length, double width = 0.8) {
  const RoutePoint start{{}, width, 0, 0.08, *find_material("asphalt"), *find_material("pe")};
  RoutePoint end = start;
  end.position.z = -length;
  return {.name = "straight", .closed = false, .route = {start, end}};
}

/// Puts seat n in slot n, in place of a draw.
inline RaceSetup in_seat_order(RaceSetup setup) {
  setup.grid.resize(setup.cars.size());
  std::iota(setup.grid.begin(), setup.grid.end(), 0);
  return setup;
}

inline Race race_in_seat_order(const RaceSetup& setup) {
  return sure(Race::create(in_seat_order(setup)));
}

inline void step_to(Race& race, std::uint32_t frame) {
  while (race.frame() < frame && !race.over()) race.step({});
}

inline std::vector<Input> play_bots(Race& race, std::uint64_t seed) {
  std::vector<Input> inputs;
  for (std::size_t seat = 0; seat < race.seats(); ++seat) {
    const std::vector<Input> own = bot_inputs(race, static_cast<std::uint8_t>(seat), seed);
    inputs.insert(inputs.end(), own.begin(), own.end());
  }
  race.step(inputs);
  return inputs;
}

/// Of a lone car that presses one skill whenever it can, while its heat is at most `most_heat`.
inline double time_pressing(const RaceSetup& setup, Skill skill, double most_heat = 1) {
  Race race = sure(Race::create(setup));
  while (!race.over()) {
    const Action action = race.skills(0).heat <= most_heat ? Action::press : Action::release;
    race.step(std::array{Input{0, action, skill}});
  }
  return race.standings()[0].time_s.value_or(HUGE_VAL);
}

inline double time_idle(const RaceSetup& setup) { return time_pressing(setup, Skill::boost, -1); }

/// One car, named `a`, standing on endless asphalt.
inline SceneSpec yard(const CarSpec& spec, bool motor = true) {
  SceneSpec scene;
  scene.world.ground = find_material("asphalt");
  scene.world.cars.push_back({"a", spec, {{0, 0.016, 0}}, {}, motor});
  return scene;
}

inline void step_to(Lab& lab, std::uint32_t frame) {
  while (lab.frame() < frame) lab.step();
}

inline Lab played(const SceneSpec& scene, std::uint32_t frames) {
  Lab lab = sure(Lab::create(scene));
  step_to(lab, frames);
  return lab;
}

}  // namespace pitwall::garage
