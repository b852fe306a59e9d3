#include "tests/scenes/zones.hpp"

namespace pitwall::test {
namespace {

BodySpec timed(std::string name, Shape shape, Vec3 position, BodyPath path) {
  BodySpec spec =
      body(std::move(name), std::move(shape), {position}, {.friction = 0.6, .restitution = 0.5});
  spec.path = std::move(path);
  return spec;
}

TEST_CASE("A path gives the poses that its keys, its repeat, its ease and its phase say") {
  BodyPath path{{{1, {2, 0, 0}}, {3, {2, 4, 0}, {0, pi, 0}}}, Repeat::reverse};
  const auto at = [&](std::uint32_t frame) { return pose_on_path({{0, 0, 7}}, path, frame); };
  CHECK(at(15).position == Vec3{0.5, 0, 7});
  CHECK(at(120).position == Vec3{2, 2, 7});
  CHECK(angle_between_deg(at(120).rotation, heading_deg(90)) < 1e-5);
  CHECK(at(360 - 15).position == Vec3{0.5, 0, 7});
  CHECK(at(360'000'000 + 15).position == Vec3{0.5, 0, 7});
  path.repeat = Repeat::once;
  CHECK(at(1000).position == Vec3{2, 4, 7});
  path.ease = true;
  path.phase = 0.25;
  CHECK(at(0).position.x == 2 * (3.0 / 16 - 2.0 / 64));
}

TEST_CASE("A timed body strikes with its true velocity and stays exactly on its path") {
  WorldSpec spec = without_gravity();
  spec.bodies = {timed("bat", box({0.1, 0.4, 0.4}), {}, {{{2, {6, 0, 0}}}, Repeat::once}),
                 body("ball", sphere(0.05), {{0.5, 0, 0}}, {.restitution = 0.5})};
  spec.bodies[1].mass = GENERATE(0.01, 100.0);
  World world = make_world(spec);
  std::uint32_t frame = 0;
  run(world, 60, [&] {
    REQUIRE(state_of(world, "bat").pose == pose_on_path({}, *spec.bodies[0].path, ++frame));
  });
  CHECK(state_of(world, "bat").velocity.x == Approx(3));
  CHECK(state_of(world, "bat").kinetic_energy == 0);
  CHECK(state_of(world, "ball").velocity.x == Approx((1 + 0.5) * 3).epsilon(1e-3));
}

TEST_CASE("A turning arm strikes at its spin times the radius") {
  WorldSpec spec = without_gravity();
  spec.bodies = {timed("arm", box({2, 0.1, 0.002}), {}, {{{1, {}, {0, 2 * pi, 0}}}}),
                 body("ball", sphere(0.002), {{0, 0, -0.8}}, {.friction = 0, .restitution = 0.5})};
  spec.bodies[0].material.friction = 0;
  CHECK(length(state_of(run(spec, 25), "ball").velocity) ==
        Approx((1 + 0.5) * 2 * pi * 0.8).epsilon(0.01));
}

TEST_CASE("A timed platform drags a block by friction, and lifts it through the floor's plane") {
  WorldSpec spec = block_on_floor();
  spec.bodies[0].pose.position.y += 0.01;
  // Half of it is under the floor, which it does not feel.
  spec.bodies.push_back(
      timed("platform", box({4, 0.02, 1}), {}, {{{1, {2, 0, 0}}, {3, {6, 0.1, 0}}}, Repeat::once}));
  CHECK(state_of(run(spec, 12), "block").velocity.x == Approx(0.5 * gravity * 0.2).epsilon(0.01));
  const BodyState block = state_of(run(spec, 120), "block");
  CHECK(length(block.velocity - Vec3{2, 0.05, 0}) < 1e-3);
  CHECK(block.pose.position.y == Approx(0.065).margin(1e-4));
}

TEST_CASE("A timed body that crushes a car neither sinks it through the floor nor shoots it away") {
  WorldSpec spec = car_on_ground();
  spec.cars[0].motor = false;
  const double offset = GENERATE(0.0, 0.17, 0.21);
  const double time = GENERATE(0.05, 1.0);
  spec.bodies.push_back(
      timed("press", box({0.4, 0.1, 0.4}), {offset, 0.2, 0},
            {{{time, {0, -0.15, 0}}, {time + 0.5, {0, -0.15, 0}}}, Repeat::reverse}));
  World world = make_world(spec);
  double fastest = 0;
  run(world, 240, [&] { fastest = std::max(fastest, length(world.car(0).velocity)); });
  CAPTURE(offset, time);
  CHECK(fastest < 8);
  CHECK(world.car(0).centre_of_mass.y > 0);
}

TEST_CASE("A timed body waits for each round's green light") {
  const TrackSpec track = required(straight_with(R"("bodies": [{"name": "flag",
    "position": [0, 1, 0], "shapes": [{"sphere": 0.01}],
    "path": {"keys": [{"time": 10, "move": [0, 0, -6]}], "repeat": "once"}}])"));
  RaceSetup setup{.track = track, .cars = {plain_car()}, .rounds = 2};
  setup.rules.grid.countdown_frames = 7;
  setup.rules.time_limit = {.base_s = 1, .per_metre_s = 0};
  Race race = required(Race::create(setup));
  for (; !race.over(); race.step({})) {
    REQUIRE(state_of(race.world(), "flag").pose.position.z ==
            Approx(-0.01 * std::max(race.clock_frames(), 0)));
  }
  CHECK(race.round() == 1);
}

TEST_CASE("A timed body keeps its time while the pile-up beside it is halted") {
  SceneSpec scene =
      required(load_scene(PITWALL_SOURCE_DIR "/tests/worst_case/finds/machines.scene.json"));
  // High above the cars, and long enough to share their island.
  const BodySpec beam =
      timed("beam", box({0.01, 0.01, 40}), {0, 2, 0}, {{{9, {9, 0, 0}}}, Repeat::once});
  scene.world.bodies.push_back(beam);
  Lab lab = required(Lab::create(scene));
  std::uint64_t halts = 0;
  while (halts < 3 && lab.frame() < scene.frames) {
    lab.step();
    halts += lab.world().counters().halted_bodies > 0 ? 1 : 0;
    REQUIRE(state_of(lab.world(), "beam").pose == pose_on_path(beam.pose, *beam.path, lab.frame()));
  }
  CHECK(halts == 3);
}

TEST_CASE("A closed timed gate stops the fastest car") {
  WorldSpec spec = car_on_ground();
  const double speed = GENERATE(4.0, 15.0);
  spec.cars[0].velocity = {0, 0, -speed};
  spec.bodies.push_back(timed("gate", box({4, 1, 0.004}), {0, 0.4, -1}, {{{1}}}));
  World world = make_world(spec);
  run(world, 120, [&] { REQUIRE(world.car(0).centre_of_mass.z > -1); });
}

TEST_CASE("A snapshot holds the clock of the timed bodies") {
  const SceneSpec scene = required(load_scene("zones"));
  Lab first = required(Lab::create(scene));
  Lab second = required(Lab::create(scene, Simd::scalar));
  while (first.frame() < 25) first.step();
  REQUIRE_FALSE(second.restore(first.snapshot()));
  while (first.frame() < 90) {
    first.step();
    second.step();
    REQUIRE(first.hash() == second.hash());
  }
}

TEST_CASE("A path that jumps, or is too fast or too intricate for a race, is refused by name") {
  const auto refusal_of = [](const std::string& keys, const std::string& more = "") {
    return straight_refusal(R"("bodies": [{"name": "arm", "position": [0, 1, -9],
      "shapes": [{"box": [2, 0.01, 0.01]}], )" +
                            keys + "}]" + more);
  };
  using Catch::Contains;
  const std::string spinner = R"("path": {"keys": [{"time": 2, "turn_deg": [0, 360, 0]}]})";
  CHECK(refusal_of(spinner) == "accepted");
  CHECK_THAT(refusal_of(spinner + R"(, "mass": 1)"), Contains("bodies[arm].mass: has no effect"));
  CHECK_THAT(refusal_of(spinner + R"(, "fixed": true)"), Contains("bodies[arm].fixed: "));
  CHECK_THAT(refusal_of(spinner, R"(, "joints": [{"name": "j", "a": "world", "b": "arm"}])"),
             Contains("joints[j].b: \"arm\" follows a path"));
  CHECK_THAT(refusal_of(R"("path": {"keys": []})"), Contains("path.keys: a path takes 1 to 256"));
  CHECK_THAT(refusal_of(R"("path": {"keys": [{"time": 2, "move": [1, 0, 0]}]})"),
             Contains("path.repeat: a loop must end where it starts"));
  CHECK_THAT(refusal_of(R"("path": {"keys": [{"time": 2}, {"time": 2}]})"),
             Contains("path.keys[1].time: must be at least a frame after 2 s"));
  CHECK_THAT(refusal_of(R"("path": {"keys": [{"time": 0.5, "turn_deg": [0, 360, 0]}]})"),
             Contains("path.keys[0]: the speed of its farthest corner in m/s is 12.56"));

  TrackSpec track = required(straight_with(R"("name": "comb")"));
  track.bodies.push_back(timed("comb", box({0.1, 0.1, 0.1}), {0, 1, 0}, {{{1}}}));
  for (int i = 1; i < 9; ++i)
    track.bodies[0].shapes.push_back(box({0.1, 0.1, 0.1}, {{0.2 * i, 0, 0}}));
  CHECK(check_race_limits(track).value_or(Error{}).field == "bodies[comb].shapes");

  track.bodies[0].shapes.clear();
  track.bodies[0].path = BodyPath{};
  CHECK(check_race_limits(track).value_or(Error{}).message() ==
        "bodies[comb].shapes: a body needs at least one");
}

}  // namespace
}  // namespace pitwall::test
