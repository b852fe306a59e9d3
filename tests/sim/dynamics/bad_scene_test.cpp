#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

using Catch::StartsWith;

TEST_CASE("A body that cannot be simulated is refused by field") {
  WorldSpec spec;
  spec.bodies.push_back(body("it", box({0.01, 0.01, 0.01}), {}));
  REQUIRE(refusal(spec) == "accepted");
  const auto refusal_after = [&](const std::function<void(BodySpec&)>& spoil) {
    WorldSpec spoilt = spec;
    spoil(spoilt.bodies[0]);
    return refusal(spoilt);
  };
  const double nan = std::nan("");
  CHECK_THAT(refusal_after([&](BodySpec& it) { it.pose.position.x = nan; }),
             StartsWith("bodies[it].position: "));
  CHECK_THAT(refusal_after([&](BodySpec& it) { it.spin.z = nan; }),
             StartsWith("bodies[it].spin: "));
  CHECK_THAT(refusal_after([](BodySpec& it) { it.velocity.y = 1e300; }),
             StartsWith("bodies[it].velocity: "));
  CHECK_THAT(refusal_after([](BodySpec& it) { it.pose.rotation.w = 0; }),
             StartsWith("bodies[it].rotation: "));
  CHECK_THAT(refusal_after([](BodySpec& it) { it.mass = 0; }), StartsWith("bodies[it].mass: "));
  CHECK_THAT(refusal_after([](BodySpec& it) { it.shapes.clear(); }),
             StartsWith("bodies[it].shapes: "));
  CHECK_THAT(refusal_after([](BodySpec& it) { it.name = "world"; }),
             StartsWith("bodies[world].name: "));
  CHECK_THAT(refusal_after([](BodySpec& it) { it.material.restitution = 2; }),
             StartsWith("bodies[it].material.restitution: "));

  Shape inside_out = prism(5, 0.01, 0.01);
  for (auto& face : std::get<Hull>(inside_out.geometry).faces) std::ranges::reverse(face);
  for (const Shape& shape :
       {box({0.01, 0, 0.01}), sphere(0), sphere(nan), cylinder(0.01, 0), capsule(-1, 1),
        prism(4, 0.01, 0), inside_out, sphere(1, {{}, {0, 0, 0, 0}})}) {
    CHECK_THAT(refusal_after([&](BodySpec& it) { it.shapes = {shape}; }),
               StartsWith("bodies[it].shapes[0]."));
  }
  spec.bodies.push_back(spec.bodies[0]);
  CHECK(refusal(spec) == "bodies[it].name: is used twice");
}

TEST_CASE("A world config that cannot be simulated is refused by field") {
  WorldSpec spec;
  spec.config.substeps = 0;
  CHECK(refusal(spec) == "world.substeps: must be from 1 to 256, not 0");
  spec = {};
  spec.config.contact_normal_order_policy = 2;
  CHECK_THAT(refusal(spec), StartsWith("world.contact_normal_order_policy: "));
  spec = {};
  spec.config.physics_version = 999;
  CHECK_THAT(refusal(spec), StartsWith("world.physics_version: "));
}

TEST_CASE("Bodies that start inside each other or the ground come apart calmly") {
  const int kind = GENERATE(range(0, 5));
  const double spread = GENERATE(0.0, 0.004);
  CAPTURE(kind, spread);
  Dice dice(kind);
  WorldSpec spec;
  spec.ground = material("asphalt");
  for (int i = 0; i < 3; ++i) {
    spec.bodies.push_back(body("body" + std::to_string(i), dice.shape((kind + i / 2) % 5, 0.03),
                               {dice.vector(spread)}));
  }
  World world = make_world(spec);
  Worst speed;
  run(world, 120, [&] {
    for (const BodyState& state : world.bodies()) speed.add(length(state.velocity));
  });
  CHECK(speed < 1.2);
  for (const Contact& contact : world.contacts()) {
    for (const ContactPoint& point : contact.points) CHECK(point.depth < 5e-4);
  }
}

TEST_CASE("Two cars that start inside each other do not explode") {
  WorldSpec spec = car_on_ground();
  spec.cars.push_back(
      {"b", plain_car(), {{GENERATE(0.0, 0.01, 0.06), 0.016, 0}, heading_deg(GENERATE(0, 40))}});
  spec.cars[0].motor = spec.cars[1].motor = false;
  World world = make_world(spec);
  Worst speed;
  run(world, 60, [&] {
    for (const std::size_t car : {0, 1}) speed.add(length(world.car(car).velocity));
  });
  CHECK(speed < 1.2);
}

}  // namespace pitwall::test
