#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

BodySpec steel(const std::string& name, const Shape& shape, const Pose& pose, double mass) {
  BodySpec spec = body(name, shape, pose, material("steel"));
  spec.mass = mass;
  return spec;
}

}  // namespace

TEST_CASE("No dart passes through a free plate 2 mm thick", "[figure]") {
  int through = 0;
  for (const Shape& dart : {sphere(0.003), capsule(0.002, 0.02), box({0.02, 0.003, 0.003})}) {
    for (const double speed : {30, 60, 120}) {
      for (int offset = -3; offset <= 3; ++offset) {
        const double x = offset * 0.018;
        WorldSpec spec = without_gravity();
        spec.bodies = {
            steel("plate", box({0.12, 0.04, 0.002}), {}, 0.02),
            steel("dart", dart, {{x, 0.002, 0.7 + offset * 0.013}, heading_deg(90)}, 0.002)};
        spec.bodies[1].velocity = {0, 0, -speed};
        const World world = run(spec, 6);
        // Even with no bounce, the dart must slow to the speed of the spot that it hits.
        const double spot_mass = 1 / (1 / 0.02 + x * x / (0.02 * 0.12 * 0.12 / 12));
        const double together = speed * 0.002 / (0.002 + spot_mass);
        if (!(-state_of(world, "dart").velocity.z <= together)) ++through;
        CHECK(kinetic_energy(world) < 0.001 * speed * speed);
      }
    }
  }
  figure("Darts that pass a free 2 mm plate, of 63: 3 shapes, 30 to 120 m/s, 7 offsets", through,
         0);
}

TEST_CASE("No spinning blade passes through a free plate 2 mm thick", "[figure]") {
  int through = 0;
  for (const bool hinged : {false, true}) {
    for (const double spin : {100, 400, 1500}) {
      for (int offset = 0; offset < 7; ++offset) {
        // The plate stands edge on to the hub, and reaches 5 to 35 mm into the blade's circle.
        const double reach = 0.005 * (offset + 1);
        WorldSpec spec = without_gravity();
        spec.bodies = {
            steel("blade", box({0.1, 0.002, 0.008}), {{}, heading_deg(offset * 7.0)}, 0.03),
            steel("plate", box({0.12, 0.04, 0.002}), {{0, 0, reach - 0.11}, heading_deg(90)},
                  0.02)};
        spec.bodies[0].spin = {0, spin, 0};
        if (hinged) {
          spec.joints.push_back({"hub", "world", "blade"});
          spec.joints[0].axes[4] = {false};
        }
        const double energy = kinetic_energy(make_world(spec));
        const World world = run(spec, 2);
        // The blade's tip is going toward -X there, and a plate that it passed would lag behind it.
        const BodyState plate = state_of(world, "plate");
        const double spot_speed = -plate.velocity.x + 0.06 * length(plate.spin);
        if (!(plate.velocity.x < 0 && spot_speed > 0.5 * spin * (0.05 - reach))) ++through;
        CHECK(kinetic_energy(world) < energy);
      }
    }
  }
  figure("Blades that pass the same plate, of 42: free and hinged, 100 to 1500 rad/s", through, 0);
}

TEST_CASE("A car at 20 m/s does not pass a wall of no thickness") {
  const double heading = GENERATE(0, 20, 45, 75);
  const double distance = GENERATE(0.3, 0.317, 0.335);
  CAPTURE(heading, distance);
  Triangles wall;
  wall.add({-30, 0, -distance}, {30, 0, -distance}, {30, 30, -distance}, {-30, 30, -distance});
  WorldSpec spec = car_on_ground(plain_car(), heading);
  spec.bodies.push_back(fixed("wall", wall.shape(), material("abs")));
  spec.cars[0].velocity = rotate(heading_deg(heading), {0, 0, -20});
  spec.cars[0].motor = false;
  World world = make_world(spec);
  const double energy = total_energy(world);
  double nearest = 1;
  run(world, 30, [&] {
    for (const BodyState& state : world.bodies())
      nearest = std::min(nearest, state.pose.position.z + distance);
  });
  CHECK(nearest > 0.001);
  CHECK(total_energy(world) < energy);
}

TEST_CASE("Two cars head on at 10 m/s each collide") {
  const double offset = GENERATE(0, 0.01, 0.03);
  const double distance = GENERATE(0.5, 0.52, 0.535);
  CAPTURE(offset, distance);
  WorldSpec spec = car_on_ground();
  spec.cars[0].velocity = {0, 0, -10};
  spec.cars.push_back(
      {"b", plain_car(), {{offset, 0.016, -distance}, heading_deg(180)}, {0, 0, 10}});
  const World world = run(spec, 4);
  CHECK(world.car(0).velocity.z > -4);
  CHECK(world.car(1).velocity.z < 4);
}

TEST_CASE("A ball does not sink into the one ahead when a wall stops that") {
  constexpr double radius = 0.01;
  Worst overlap;
  for (const double gap : {0.002, 0.006, 0.012, 0.025}) {
    for (int start = 0; start < 12; ++start) {
      WorldSpec spec = without_gravity();
      spec.bodies.push_back(fixed("wall", box({0.2, 1, 1}, {{0.1, 0, 0}, {}})));
      const double lead = -0.02 - 0.005 * start;
      for (const auto& [name, x] : {std::pair("a", lead), {"b", lead - 2 * radius - gap}}) {
        spec.bodies.push_back(body(name, sphere(radius), {{x, 0, 0}, {}}));
        spec.bodies.back().velocity = {4, 0, 0};
      }
      World world = make_world(spec);
      run(world, 4, [&] {
        const double apart =
            state_of(world, "a").pose.position.x - state_of(world, "b").pose.position.x;
        overlap.add(std::max(2 * radius - apart, 0.0));
      });
      CHECK(state_of(world, "a").pose.position.x < 0);
    }
  }
  CHECK(overlap < 1e-4);
}

}  // namespace pitwall::test
