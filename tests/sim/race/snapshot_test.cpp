#include <algorithm>

#include "tests/sim/race/fixtures.hpp"

namespace pitwall::testing {
namespace {

using Catch::StartsWith;

RaceSetup three_on_a_ring() {
  return {
      .track = ring_track(4), .cars = {sound_car(3), sound_car(3.3), sound_car(3.6)}, .seed = 5};
}

void step_with_boosts(Race& race) {
  const auto seat = static_cast<std::uint8_t>(race.frame() % 97);
  race.step(std::array{Input{seat}});
}

SceneSpec boosted_scene() {
  SceneSpec scene{.inputs = {{.frame = 60}}};
  scene.world.ground = find_material("asphalt");
  scene.world.cars = {{"a", sound_car(), {{0, 0.016, 0}}}};
  return scene;
}

double speed_at(Lab& lab, std::uint32_t frame) {
  while (lab.frame() < frame) lab.step();
  return length(lab.world().car(0).velocity);
}

TEST_CASE(
    "A race restored in the countdown, in a boost or on the wall goes on with the same bits") {
  Race unbroken = must(Race::create(three_on_a_ring()));
  const std::uint32_t frame = GENERATE(100, 210, 400);
  const auto on_the_wall = [](const Contact& c) { return c.b.body == "track:wall"; };
  while (unbroken.frame() < frame) step_with_boosts(unbroken);
  while (frame == 400 && !std::ranges::any_of(unbroken.world().contacts(), on_the_wall)) {
    REQUIRE_FALSE(unbroken.over());
    step_with_boosts(unbroken);
  }

  Race restored = must(Race::create(three_on_a_ring(), Simd::scalar));
  REQUIRE(refusal(restored.restore(unbroken.snapshot())) == "accepted");
  while (!unbroken.over() && restored.hash() == unbroken.hash()) {
    step_with_boosts(unbroken);
    step_with_boosts(restored);
  }
  CHECK(unbroken.over());
  CHECK(restored.snapshot().state == unbroken.snapshot().state);
  CHECK(restored.standings() == unbroken.standings());
}

TEST_CASE("A race can go back from its end to an earlier snapshot of itself") {
  Race race = must(Race::create(three_on_a_ring()));
  run_until(race, 300);
  const Snapshot earlier = race.snapshot();
  run_until(race);
  const std::uint64_t at_the_end = race.hash();
  REQUIRE(refusal(race.restore(earlier)) == "accepted");
  CHECK(race.frame() == 300);
  run_until(race);
  CHECK(race.hash() == at_the_end);
}

TEST_CASE("A snapshot of another race is refused by field name, and the race is untouched") {
  Race race = must(Race::create(three_on_a_ring()));
  run_until(race, 200);
  const std::uint64_t before = race.hash();
  const auto why = [&](auto change) {
    RaceSetup other = three_on_a_ring();
    change(other);
    return refusal(race.restore(must(Race::create(other)).snapshot()));
  };
  CHECK(why([](RaceSetup& s) { s.laps = 3; }) == "laps: the snapshot has 3, this world has 1");
  CHECK(why([](RaceSetup& s) { s.seed = 6; }) == "seed: the snapshot has 6, this world has 5");
  CHECK_THAT(why([](RaceSetup& s) { s.cars.pop_back(); }), StartsWith("seats: "));
  CHECK_THAT(why([](RaceSetup& s) { s.track.route[3].width = 1; }), StartsWith("track.route: "));
  CHECK_THAT(why([](RaceSetup& s) { s.track.route[3].wall_height = 1; }),
             StartsWith("bodies[track:wall"));
  CHECK_THAT(why([](RaceSetup& s) { s.cars[1] = sound_car(5); }), StartsWith("cars["));
  CHECK_THAT(refusal(race.restore(must(Lab::create(boosted_scene())).snapshot())),
             StartsWith("race_rules: "));

  Snapshot patched = race.snapshot();
  std::ranges::find(patched.constants, "DART_FRAMES", &OfferedConstant::name)->value = 90;
  CHECK(refusal(race.restore(patched)) == "DART_FRAMES: the snapshot has 90, this world has 45");
  CHECK(race.hash() == before);
}

TEST_CASE("A race's state that is cut off, too long or out of range is refused") {
  Race race = must(Race::create(three_on_a_ring()));
  const Snapshot sound = race.snapshot();
  run_until(race, 200);
  const std::uint64_t before = race.hash();
  for (const std::size_t size :
       {std::size_t{0}, std::size_t{9}, sound.state.size() - 1, sound.state.size() + 1}) {
    Snapshot damaged = sound;
    damaged.state.resize(size);
    CHECK(race.restore(damaged));
  }
  Snapshot damaged = sound;
  damaged.state[4] = 9;  // The first racer's status.
  CHECK(refusal(race.restore(damaged)) == "state: holds a value that is out of range");
  CHECK(race.hash() == before);
}

TEST_CASE("A scene's boost acts on its frame, and again while it is held") {
  SceneSpec scene = boosted_scene();
  const bool held = GENERATE(false, true);
  if (held) scene.inputs[0].until = 500;
  Lab lab = must(Lab::create(scene));
  const double cruising = speed_at(lab, 60);
  CHECK(cruising == Approx(3).epsilon(0.01));
  CHECK(speed_at(lab, 61) > cruising + 0.05);
  CHECK((speed_at(lab, 420) > 3.7) == held);
}

TEST_CASE("A lab restored in a boost ends the boost on the same frame") {
  Lab unbroken = must(Lab::create(boosted_scene()));
  speed_at(unbroken, 80);
  Lab restored = must(Lab::create(boosted_scene()));
  REQUIRE(refusal(restored.restore(unbroken.snapshot())) == "accepted");
  CHECK(speed_at(restored, 200) == speed_at(unbroken, 200));
  CHECK(restored.hash() == unbroken.hash());
}

}  // namespace
}  // namespace pitwall::testing
