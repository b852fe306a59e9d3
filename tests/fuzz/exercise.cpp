#include "tests/fuzz/exercise.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "pitwall/protocol/content.hpp"
#include "server/content/content.hpp"

namespace pitwall::fuzz {

void promise(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", what.c_str());
  std::abort();
}

const RaceSetup& small_race() {
  static const RaceSetup setup = [] {
    RaceSetup made{.track =
                       sound(load_track("sprint", {PITWALL_SOURCE_DIR "/tests/protocol/content"}))};
    for (const char* car : {"control", "heavy", "speed"}) made.cars.push_back(sound(load_car(car)));
    return made;
  }();
  return setup;
}

bool exercise(SceneSpec scene) {
  // A scene may ask for any amount of work.
  WorldConfig& config = scene.world.config;
  config.substeps = std::min(config.substeps, WorldConfig().substeps);
  config.iterations = std::min(config.iterations, WorldConfig().iterations);
  Result<Lab> lab = Lab::create(scene);
  if (!lab) return false;
  lab->step();
  lab->step();
  promise(lab->world().bodies().size() >= scene.world.cars.size(), "each car has a body");
  std::ignore = lab->world().contacts();
  const MaybeError refusal = lab->restore(lab->labelled_snapshot());
  promise(!refusal, "a world takes its own snapshot, but " + refusal.value_or(Error{}).message());
  return true;
}

bool exercise(const CarSpec& car) {
  const Result<CarMeasures> measures = measure_car(car);
  if (!measures) return false;
  std::ignore = car_warnings(car);
  std::ignore = check_race_limits(car);
  SceneSpec scene;
  scene.world.ground = Material{};
  scene.world.cars.push_back({"car", car, {{0, -measures->lower.y, 0}}, {0, 0, -2}});
  for (std::size_t skill = 0; skill < skill_names.size(); ++skill) {
    scene.inputs.push_back({.skill = static_cast<Skill>(skill), .until = 2});
  }
  return exercise(std::move(scene));
}

bool exercise(Rules rules) {
  const Content baked = bake_rules(rules);
  promise(bake_rules(sound(unbake_rules(baked.bytes()))).ref() == baked.ref(),
          "baking rules loses nothing");
  RaceSetup setup = small_race();
  rules.grid.countdown_frames = std::min(rules.grid.countdown_frames, 1U);
  setup.rules = std::move(rules);
  Result<Race> race = Race::create(setup);
  if (!race) {
    // Most classes refuse these cars, and the other rules should still be raced.
    setup.rules.car_class = {};
    race = Race::create(setup);
  }
  if (!race) return false;
  std::vector<Input> presses;
  presses.reserve(skill_names.size());
  for (std::size_t skill = 0; skill < skill_names.size(); ++skill) {
    presses.push_back({.seat = static_cast<std::uint8_t>(skill % race->seats()),
                       .skill = static_cast<Skill>(skill)});
  }
  for (int frame = 0; frame < 3; ++frame) race->step(presses);
  std::ignore = race->standings();
  const MaybeError refusal = race->restore(race->snapshot());
  promise(!refusal, "a race takes its own snapshot, but " + refusal.value_or(Error{}).message());
  return true;
}

bool exercise(const TrackSpec& track) {
  Result<Race> race = Race::create({.track = track, .cars = {small_race().cars[0]}});
  if (!race) return false;
  std::ignore = track_warnings(track);
  // The cars stand frozen in the countdown, so a scene puts one on the grid in motion.
  SceneSpec scene{.track = track};
  scene.world.cars.push_back({"car", small_race().cars[0], race->world().car(0).pose, {1, -1, -1}});
  exercise(std::move(scene));
  return true;
}

}  // namespace pitwall::fuzz
