// Each zone against a value worked out by hand.
#include "tests/scenes/zones.hpp"

namespace pitwall::test {
namespace {

WorldSpec ball_in_space(Vec3 velocity, double mass = 0.1) {
  WorldSpec world = without_gravity();
  world.bodies.push_back(body("ball", sphere(0.01), {}));
  world.bodies[0].velocity = velocity;
  world.bodies[0].mass = mass;
  return world;
}

Vec3 velocity_after(const WorldSpec& spec, int frames, std::string_view name = "ball") {
  return state_of(run(spec, frames), name).velocity;
}

TEST_CASE("A pad adds twice its push times its length to the square of any body's speed") {
  // Shorter than a frame's travel or longer, and wherever in a frame it is met.
  const double pad = GENERATE(0.03, 0.5);
  const double start = GENERATE(1.0, 1.02, 1.05, 1.08);
  const double mass = GENERATE(0.05, 0.5);
  WorldSpec spec = ball_in_space({0, 0, -6}, mass);
  add_zone(spec, {0, 0, -start - pad / 2}, {1, 1, pad}, {.push = {0, 0, -10}});
  const double speed = length(velocity_after(spec, 40));
  CHECK(speed * speed - 36 == Approx(2 * 10 * pad).epsilon(0.02));
}

TEST_CASE("A push stops at its top speed and never brakes") {
  WorldSpec slow = ball_in_space({});
  WorldSpec fast = ball_in_space({0, 0, -9});
  for (WorldSpec* spec : {&slow, &fast}) add_wide_zone(*spec, {.push = {0, 0, -7}, .top_speed = 5});
  CHECK(velocity_after(slow, 30).z == Approx(-3.5));
  CHECK(velocity_after(slow, 120).z == Approx(-5));
  CHECK(velocity_after(fast, 120).z == Approx(-9));
}

TEST_CASE("Zones that overlap add up, to the stated most") {
  WorldSpec spec = ball_in_space({});
  add_wide_zone(spec, {.push = {30, 0, 0}});
  add_wide_zone(spec, {.push = {60, 0, 0}});
  CHECK(velocity_after(spec, 6).x == Approx(9));
  add_wide_zone(spec, {.push = {60, 0, 0}});
  CHECK(velocity_after(spec, 6).x == Approx(10));
}

TEST_CASE("A wind closes the gap to its own velocity by a factor of e in one over its drag") {
  WorldSpec spec = ball_in_space({0, 0, -2});
  add_wide_zone(spec, {.wind = {4, 0, 0}, .drag = 2});
  const Vec3 velocity = velocity_after(spec, 30);
  CHECK(velocity.x == Approx(4 * (1 - std::exp(-1))).epsilon(1e-3));
  CHECK(velocity.z == Approx(-2 * std::exp(-1)).epsilon(1e-3));
}

TEST_CASE("A magnet holds a body in a circle at the root of its pull times the radius") {
  WorldSpec spec = ball_in_space({0, 0, -2});
  add_zone(spec, {1, 0, 0}, {5, 5, 5}, {.magnet = 4});
  World world = make_world(spec);
  run(world, 600, [&] {
    REQUIRE(length(state_of(world, "ball").pose.position - Vec3{1, 0, 0}) ==
            Approx(1).epsilon(2e-3));
  });
}

TEST_CASE("A block slides as much further on oil as its grip is less") {
  const double grip = GENERATE(0.25, 1.0, 2.0);
  WorldSpec spec = block_on_floor({0, 0, -2});
  // It stands on the floor, and does not reach into it.
  add_zone(spec, {0, 0.05, 0}, {10, 0.1, 10}, {.grip = grip});
  CHECK(-state_of(run(spec, 120), "block").pose.position.z ==
        Approx(4 / (2 * 0.5 * grip * gravity)).epsilon(0.003));
}

TEST_CASE("Oil acts only on what touches the floor within it") {
  WorldSpec spec = block_on_floor({0, 0, -3});
  add_zone(spec, {0, 0, -0.45}, {1, 0.1, 0.5}, {.grip = 0});
  add_zone(spec, {1, 0, 0}, {1, 0.1, 10}, {.grip = 0});
  CHECK(-state_of(run(spec, 120), "block").pose.position.z ==
        Approx(0.5 + 9 / (2 * 0.5 * gravity)).margin(0.01));
}

TEST_CASE("A conveyor drags a block up to its speed by friction and leaves a flying one alone") {
  WorldSpec spec = block_on_floor();
  spec.bodies.push_back(body("ball", sphere(0.01), {{1, 20, 0}}));
  add_wide_zone(spec, {.conveyor = {1.2, 0, -1.6}});
  CHECK(length(velocity_after(spec, 12, "block")) == Approx(0.5 * gravity * 0.2).epsilon(0.005));
  CHECK(length(velocity_after(spec, 60, "block") - Vec3{1.2, 0, -1.6}) < 1e-4);
  CHECK(velocity_after(spec, 60).x == 0);
}

TEST_CASE("A car on a conveyor drives at its own top speed plus the conveyor's") {
  const double belt = GENERATE(-1.5, 2.0);
  WorldSpec spec = car_on_ground();
  const double alone = run(spec, 240).car(0).velocity.z;
  add_wide_zone(spec, {.conveyor = {0, 0, -belt}});
  const BodyState car = run(spec, 240).car(0);
  CHECK(car.velocity.z == Approx(alone - belt).margin(1e-3));
  CHECK(std::abs(yaw_deg(car)) < 0.05);
}

TEST_CASE("A pit repairs at its rate, and a broken part works again once it is whole") {
  WorldSpec spec = car_on_ground();
  spec.cars[0].motor = false;
  const std::size_t tire = part_index(spec.cars[0].car, "tire-fl");
  spec.cars[0].car.parts[tire].toughness_j = 3;
  add_wide_zone(spec, {.repair = 2});
  World world = make_world(spec);
  world.add_damage(0, tire, 3);
  run(world, 60);
  CHECK(world.damage(0, tire) == Approx(1));
  CHECK(world.is_broken(0, tire));
  run(world, 31);
  CHECK(world.damage(0, tire) == 0);
  CHECK_FALSE(world.is_broken(0, tire));
}

TEST_CASE("A zone that no body is near changes no bit") {
  WorldSpec spec = car_on_ground();
  const std::vector<std::uint8_t> plain = saved(run(spec, 60));
  add_zone(spec, {5, 0, 0}, {1, 1, 1}, {.push = {9, 0, 0}, .conveyor = {1, 0, 0}, .grip = 0});
  CHECK(saved(run(spec, 60)) == plain);
}

}  // namespace
}  // namespace pitwall::test
