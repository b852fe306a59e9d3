#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

WorldSpec on_asphalt(const Shape& shape, double height, Vec3 velocity, const Material& made_of) {
  WorldSpec spec;
  spec.ground = material("asphalt");
  spec.bodies.push_back(body("it", shape, {{0, height, 0}}, made_of));
  spec.bodies[0].velocity = velocity;
  return spec;
}

}  // namespace

TEST_CASE("A body falls exactly as gravity says") {
  const BodyState it = state_of(run(on_asphalt(sphere(0.01), 10, {}, material("abs")), 60), "it");
  CHECK(it.pose.position.y == Approx(10 - gravity / 2).epsilon(1e-12));
  CHECK(it.velocity.y == Approx(-gravity).epsilon(1e-12));
}

TEST_CASE("Parts of 5 to 30 mm bounce, slide and roll as in the textbook", "[figure]") {
  Worst bounce;
  Worst slide;
  Worst roll;
  for (const double size : {0.005, 0.012, 0.03}) {
    const double r = size / 2;
    for (const double drop : {0.02, 0.1, 0.5}) {
      for (const Shape& shape : {sphere(r), box({size, size, size})}) {
        // Rubber on asphalt: (0.85 + 0.2) / 2.
        World world = make_world(on_asphalt(shape, r + drop, {}, material("rubber")));
        while (state_of(world, "it").velocity.y <= 0) world.step();
        const BodyState it = state_of(world, "it");
        const double height =
            it.pose.position.y - r + it.velocity.y * it.velocity.y / (2 * gravity);
        bounce.add(height / (0.525 * 0.525 * drop) - 1);
      }
    }
    // Polyethylene on asphalt: (0.05 + 0.85) / 2.
    const World slid =
        run(on_asphalt(box({size, r, size}), r / 2, {0.6, 0, 0.8}, material("pe")), 30);
    slide.add(
        length(state_of(slid, "it").pose.position - Vec3{0, r / 2, 0}) * (2 * 0.45 * gravity) - 1);

    for (const auto& [shape, inertia] : {std::pair{sphere(r), 0.4}, {cylinder(r, size), 0.5}}) {
      WorldSpec spec = on_asphalt(shape, r, {0, 0, -2}, material("abs"));
      roll.add(state_of(run(spec, 60), "it").velocity.z / (-2 / (1 + inertia)) - 1);
      spec.bodies[0].velocity = {};
      spec.config.gravity = rotate(turn_deg({1, 0, 0}, 10), {0, -gravity, 0});
      roll.add(state_of(run(spec, 60), "it").velocity.z / (spec.config.gravity.z / (1 + inertia)) -
               1);
    }
  }
  figure("Parts of 5 to 30 mm: error in the height of a bounce, %", bounce * 100, 2);
  figure("Parts of 5 to 30 mm: error in the length of a slide, %", slide * 100, 2);
  figure("Parts of 5 to 30 mm: error in the speed of a roll, %", roll * 100, 2);
}

TEST_CASE("A box holds on a slope below its angle of friction, and slides above it") {
  // ABS on asphalt: (0.4 + 0.85) / 2 is the tangent of 32.005 deg.
  const auto speed_at = [](double slope_deg) {
    WorldSpec spec = on_asphalt(box({0.03, 0.01, 0.03}), 0.005, {}, material("abs"));
    spec.config.gravity = rotate(turn_deg({1, 0, 0.4}, slope_deg), {0, -gravity, 0});
    return length(state_of(run(spec, 60), "it").velocity);
  };
  CHECK(speed_at(31.5) < 1e-5);
  CHECK(speed_at(35) ==
        Approx(gravity * (sine(radians(35)) - 0.625 * cosine(radians(35)))).epsilon(0.01));
}

TEST_CASE("Twist friction stops a disc that spins on its face") {
  WorldSpec spec =
      on_asphalt(cylinder(0.02, 0.004, {{}, turn_deg({0, 0, 1}, 90)}), 0.002, {}, material("abs"));
  spec.bodies[0].spin = {0, 80, 0};
  // Its points are on its rim: 0.625 g r over r^2 / 2.
  CHECK(state_of(run(spec, 6), "it").spin.y ==
        Approx(80 - 0.1 * 1.25 * gravity / 0.02).epsilon(0.02));
  CHECK(length(state_of(run(spec, 12), "it").spin) < 1e-3);
}

TEST_CASE("A tumbling body keeps its energy and angular momentum, and precesses") {
  WorldSpec spec = without_gravity();
  spec.bodies.push_back(body("it", box({0.01, 0.03, 0.05}), {}));
  spec.bodies[0].spin = {0.1, 20, 0.1};
  const auto angular_momentum = [](const BodyState& state) {
    const Vec3 spin = rotate(inverse(state.pose.rotation), state.spin);
    return rotate(state.pose.rotation, {34 * spin.x, 26 * spin.y, 10 * spin.z});
  };
  World world = make_world(spec);
  const BodyState start = state_of(world, "it");
  double least_upright = 1;
  run(world, 300, [&] {
    least_upright =
        std::min(least_upright, rotate(state_of(world, "it").pose.rotation, {0, 1, 0}).y);
  });
  // It spins about its middle axis, so it flips over.
  CHECK(least_upright < -0.99);
  CHECK(kinetic_energy(world) == Approx(start.kinetic_energy).epsilon(1e-6));
  CHECK(length(angular_momentum(state_of(world, "it")) - angular_momentum(start)) < 1e-3 * 26 * 20);
}

TEST_CASE("Damping slows a body at the rate asked for") {
  WorldSpec spec = without_gravity();
  spec.bodies.push_back({"it", {}, {sphere(0.01)}, {}, false, {}, {1, 0, 0}, {0, 1, 0}, 1, 2});
  const BodyState it = state_of(run(spec, 60), "it");
  CHECK(it.velocity.x == Approx(std::exp(-1)).epsilon(0.005));
  CHECK(it.spin.y == Approx(std::exp(-2)).epsilon(0.005));
}

}  // namespace pitwall::test
