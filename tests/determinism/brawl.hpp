#pragma once

#include <algorithm>
#include <random>

#include "server/conformance/catalogue.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall::samples {

inline Golden golden_named(const std::string& name) {
  const auto goldens =
      must(load_goldens(name.starts_with("race-") ? GoldenSet::current : GoldenSet::quick));
  const auto found = std::ranges::find(goldens, name, &Golden::name);
  REQUIRE(found != goldens.end());
  return *found;
}

inline SceneSpec golden_scene(const std::string& name) {
  return std::get<SceneSpec>(golden_named(name).run);
}

/// Eight built-in cars on a short straight, with parts that break at a light blow.
inline RaceSetup brawl_setup(std::uint64_t seed) {
  RaceSetup setup = sprint_setup(0);
  setup.seed = seed;
  setup.rounds = 2;
  for (const char* name :
       {"control", "heavy", "speed", "control", "heavy", "speed", "control", "control"}) {
    CarSpec& car = setup.cars.emplace_back(must(load_car(name)));
    for (PartSpec& part : car.parts) {
      if (part.type != PartType::chassis) part.toughness_j = 0.05;
    }
  }
  return setup;
}

/// Every seat fires, and now and then presses or releases anything. It depends on no earlier call.
inline std::vector<Input> brawl_inputs(const Race& race, std::uint64_t seed) {
  std::mt19937_64 random(seed << 32 | race.frame());
  std::vector<Input> inputs;
  const auto seats = static_cast<std::uint8_t>(race.seats());
  for (std::uint8_t seat = 0; seat < seats; ++seat) {
    if (random() % 5 == 0) inputs.push_back({seat, Action::press, Skill::weapon});
    if (random() % 20 != 0) continue;
    inputs.push_back({seat, random() % 3 == 0 ? Action::press : Action::release,
                      static_cast<Skill>(random() % skill_names.size())});
  }
  return inputs;
}

inline bool has_dart_in_flight(const World& world) {
  return std::ranges::any_of(world.bodies(), [](const BodyState& body) {
    return body.name.find("dart") != std::string_view::npos;
  });
}

}  // namespace pitwall::samples
