#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

/// Each kind, 20 mm high and lying so that it can rest.
Shape resting_shape(int kind) {
  const std::array shapes{box({0.03, 0.02, 0.025}),
                          sphere(0.01),
                          capsule(0.01, 0.02),
                          cylinder(0.01, 0.03),
                          prism(6, 0.01 / cosine(pi / 6), 0.03),
                          cylinder(0.015, 0.02, {{}, turn_deg({0, 0, 1}, 90)})};
  return shapes.at(kind);
}

}  // namespace

TEST_CASE("Every shape comes to rest on the plane, a mesh and a fixed box") {
  const int kind = GENERATE(range(0, 6));
  const int floor = GENERATE(0, 1, 2);
  CAPTURE(kind, floor);
  WorldSpec spec;
  Triangles triangles;
  triangles.add_floor({-0.1, 0, -0.1}, {0.1, 0, 0.1}, 0.01);
  if (floor == 0) spec.ground = material("asphalt");
  if (floor == 1) spec.bodies.push_back(fixed("floor", triangles.shape()));
  if (floor == 2) spec.bodies.push_back(fixed("floor", box({1, 0.1, 1}, {{0, -0.05, 0}})));
  spec.bodies.push_back(body("it", resting_shape(kind), {{0, 0.02, 0}, heading_deg(25)}));
  World world = run(spec, 60);

  const BodyState it = state_of(world, "it");
  CHECK(length(it.pose.position - Vec3{0, 0.01, 0}) < 2e-5);
  CHECK(length(it.velocity) < 1e-5);
  const std::vector<Contact> before = world.contacts();
  REQUIRE(before.size() == 1);
  double force = 0;
  for (const ContactPoint& point : before[0].points) force += point.force;
  CHECK(force == Approx(it.mass * gravity).epsilon(1e-3));

  run(world, 30);
  const Contact after = world.contacts().at(0);
  REQUIRE(after.points.size() == before[0].points.size());
  for (const ContactPoint& point : after.points) {
    CHECK(std::ranges::any_of(before[0].points, [&](const ContactPoint& old) {
      return length(point.position - old.position) < 1e-5;
    }));
  }
}

TEST_CASE("Every pair of shapes meets at its surfaces and bounces by its restitution") {
  const int first = GENERATE(range(0, 6));
  const int second = GENERATE(range(0, 6));
  const double speed = GENERATE(0.5, 20.0);
  CAPTURE(first, second, speed);
  WorldSpec spec = without_gravity();
  spec.bodies = {body("a", resting_shape(first), {{0, 0.02 + speed * 0.05, 0}, heading_deg(30)}),
                 body("b", resting_shape(second), {})};
  spec.bodies[0].mass = spec.bodies[1].mass = 0.01;
  spec.bodies[0].velocity = {0, -speed, 0};
  const World world = run(spec, 6);

  // Equal masses with a restitution of 0.4 leave at 0.3 and 0.7 of the speed, 0.05 s from the end.
  const BodyState a = state_of(world, "a");
  const BodyState b = state_of(world, "b");
  CHECK(a.velocity.y == Approx(-0.3 * speed).epsilon(0.02));
  CHECK(b.velocity.y == Approx(-0.7 * speed).epsilon(0.02));
  CHECK(b.pose.position.y == Approx(-0.7 * speed * 0.05).epsilon(0.05));
  CHECK(length(momentum(world) - Vec3{0, -0.01 * speed, 0}) < 1e-7 * speed);
}

TEST_CASE("A stack of 10 boxes stands for a minute", "[figure]") {
  WorldSpec spec;
  spec.ground = material("asphalt");
  for (int i = 0; i < 10; ++i) {
    const Vec3 position{0.001 * (i % 3), 0.015 + 0.03 * i, 0.0007 * (i % 2)};
    spec.bodies.push_back(
        body("box" + std::to_string(i), box({0.03, 0.03, 0.03}), {position, heading_deg(3 * i)}));
  }
  const World world = run(spec, 3600);
  const Vec3 moved = state_of(world, "box9").pose.position - spec.bodies[9].pose.position;
  figure("Stack of 10 boxes of 30 mm after 60 s: the top box has moved, mm", length(moved) * 1e3,
         1);
  CHECK(kinetic_energy(world) < 1e-12);
}

TEST_CASE("A shape that only passes near another keeps its velocity") {
  const int kind = GENERATE(range(0, 6));
  const double speed = GENERATE(0.3, 3.0, 30.0);
  CAPTURE(kind, speed);
  WorldSpec spec = without_gravity();
  spec.bodies = {fixed("step", box({0.1, 0.1, 0.1}, {{0, -0.05, 0}})),
                 body("it", resting_shape(kind), {{0, 0.0101, 0.1}})};
  spec.bodies[1].velocity = {0, 0, -speed};
  CHECK(state_of(run(spec, 40), "it").velocity == spec.bodies[1].velocity);
}

}  // namespace pitwall::test
