#include "server/base/thread_pool.hpp"
#include "server/conformance/golden.hpp"
#include "tests/scenes/inputs.hpp"

namespace pitwall::test {
namespace {

RaceSetup builtin_grid(const std::string& track, std::uint64_t seed) {
  RaceSetup setup{
      .track = required(load_track(track)), .seed = seed, .rules = required(load_rules("battle"))};
  const std::vector<std::string> cars = game_car_names();
  for (std::size_t seat = 0; seat < 8; ++seat) {
    setup.cars.push_back(required(load_car(cars[seat % cars.size()])));
  }
  return setup;
}

/// Of a whole race between bots.
StepCounters race_totals(const RaceSetup& setup) {
  StepCounters totals;
  for (Race race = required(Race::create(setup)); !race.over();) {
    race.step(golden_inputs(race, setup));
    totals += race.world().counters();
  }
  REQUIRE(totals.manifolds > 0);
  return totals;
}

}  // namespace

TEST_CASE("Built-in cars never turn coarse or halt in a race") {
  const std::string track = GENERATE(from_range(game_track_names()));
  const std::uint64_t seed = GENERATE(1, 2);
  CAPTURE(track, seed);
  const StepCounters totals = race_totals(builtin_grid(track, seed));
  CHECK(totals.coarse_bodies == 0);
  CHECK(totals.halted_bodies == 0);
}

TEST_CASE("Real cars never turn coarse on the real course, nor halt with a car for each lane") {
  const std::size_t cars = GENERATE(1, 3, 8);
  CAPTURE(cars);
  const StepCounters totals =
      race_totals({.track = real_course(), .cars = std::vector(cars, real_car())});
  CHECK(totals.coarse_bodies == 0);
  if (cars <= 3) CHECK(totals.halted_bodies == 0);
}

TEST_CASE("A scene counts the same at every vector width and on threads and after a restore") {
  const std::string name = GENERATE("pile-up", "weapons", "obstacles", "ragdoll", "zones");
  const SceneSpec scene =
      required(load_scene(PITWALL_SOURCE_DIR "/examples/" + name + ".scene.json"));
  ThreadPool pool(3);
  Lab best = required(Lab::create(scene));
  Lab scalar = required(Lab::create(scene, Simd::scalar));
  Lab baseline = required(Lab::create(scene, Simd::baseline));
  Lab threaded = required(Lab::create(scene));
  threaded.set_workers(pool.workers());
  Lab restored = required(Lab::create(scene));
  StepCounters totals;
  while (best.frame() < std::min(scene.frames, 240U)) {
    CAPTURE(name, best.frame());
    // A new world has none of the old one's caches.
    if (best.frame() % 7 == 0) {
      restored = required(Lab::create(scene));
      REQUIRE_FALSE(restored.restore(best.snapshot()));
    }
    for (Lab* lab : {&best, &scalar, &baseline, &threaded, &restored}) lab->step();
    const StepCounters counters = best.world().counters();
    REQUIRE(scalar.world().counters() == counters);
    REQUIRE(baseline.world().counters() == counters);
    REQUIRE(threaded.world().counters() == counters);
    REQUIRE(restored.world().counters() == counters);
    totals += counters;
  }
  CHECK(totals.contact_solves > 0);
}

TEST_CASE("A race on a mesh counts the same after a rollback") {
  const RaceSetup setup = builtin_grid(input_path("hills.track.json"), 1);
  Race race = required(Race::create(setup));
  while (race.clock_frames() < 10 * frames_per_second) {
    const auto play = [&] {
      std::vector<StepCounters> frames;
      for (int frame = 0; frame < 9; ++frame) {
        race.step(golden_inputs(race, setup));
        frames.push_back(race.world().counters());
      }
      return frames;
    };
    CAPTURE(race.frame());
    const Snapshot before = race.snapshot();
    const std::vector<StepCounters> first = play();
    REQUIRE_FALSE(race.restore(before));
    REQUIRE(play() == first);
  }
}

}  // namespace pitwall::test
