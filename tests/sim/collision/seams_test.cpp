#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

enum class Floor { cells, t_junctions, cracks, slivers, abutting_meshes, abutting_boxes, planks };

/// A level floor from z = 0.2 to `-length`, in pieces that do not share their vertices.
std::vector<BodySpec> floor_of(Floor kind, double length) {
  std::vector<BodySpec> bodies;
  const auto add = [&](const Shape& shape) {
    bodies.push_back(fixed("floor" + std::to_string(bodies.size()), shape));
  };
  if (kind == Floor::planks) {
    for (int i = -15; i < 15; ++i) add(box({0.0067, 0.1, 2 * length}, {{i * 0.0067, -0.05, 0}}));
    return bodies;
  }
  const double strip = kind == Floor::slivers ? 0.002 : kind == Floor::cells ? 0.05 : 0.0731;
  Triangles triangles;
  for (int i = 0; 0.2 - i * strip > -length; ++i) {
    const double near = 0.2 - i * strip;
    const double far = 0.2 - (i + 1) * strip;
    const double cell = kind == Floor::slivers               ? 1
                        : kind == Floor::cells || i % 2 == 0 ? 0.05
                                                             : 0.034;
    // As a file in single precision leaves them: 10 um out, up and along.
    const double error = kind == Floor::cracks ? 1e-5 : 0;
    triangles.add_floor({-0.3, error * (i % 2), far}, {0.3, 0, near - error}, cell);
    if (kind == Floor::abutting_meshes) add(std::exchange(triangles, {}).shape());
    if (kind == Floor::abutting_boxes) add(box({0.6, 0.1, strip}, {{0, -0.05, (near + far) / 2}}));
  }
  if (bodies.empty()) add(triangles.shape());
  return bodies;
}

constexpr std::array all_floors{Floor::cells,   Floor::t_junctions,     Floor::cracks,
                                Floor::slivers, Floor::abutting_meshes, Floor::abutting_boxes,
                                Floor::planks};

struct Ride {
  double hop = 0;
  double speed_lost = 0;
};

Ride ride(const WorldSpec& spec, const std::string& name, double speed) {
  World world = run(spec, 5);
  double lowest = 1;
  double highest = 0;
  Worst lost;
  run(world, 45, [&] {
    const BodyState state = state_of(world, name);
    lowest = std::min(lowest, state.pose.position.y);
    highest = std::max(highest, state.pose.position.y);
    lost.add(length(state.velocity - Vec3{0, 0, -speed}) / speed);
  });
  return {highest - lowest, lost};
}

}  // namespace

TEST_CASE("Seams cause a car no hop and no kick", "[figure]") {
  Worst hop;
  for (const Floor kind : all_floors) {
    for (const double speed : {0.3, 1.0, 3.5, 8.0, 10.0}) {
      CAPTURE(kind, speed);
      WorldSpec spec = car_on_ground();
      spec.ground.reset();
      spec.bodies = floor_of(kind, speed + 0.3);
      part(spec.cars[0].car, "motor").surface_top_speed_mps = speed;
      spec.cars[0].velocity = {0, 0, -speed};
      const Ride result = ride(spec, "a/tire-fl", speed);
      hop.add(result.hop);
      CHECK(result.speed_lost * speed < 0.02);
    }
  }
  figure("Hop of an axle over seams, 7 kinds of floor, 0.3 to 10 m/s, mm", hop * 1e3, 0.05);
}

TEST_CASE("Every shape slides over seams as over the plane") {
  const Floor kind = GENERATE(from_range(all_floors));
  const int shape = GENERATE(0, 1, 2, 3, 4);
  const double speed = GENERATE(0.3, 8.0);
  CAPTURE(kind, shape, speed);
  const std::array shapes{box({0.03, 0.02, 0.04}), sphere(0.01), capsule(0.01, 0.03),
                          cylinder(0.02, 0.02, {{}, turn_deg({0, 0, 1}, 90)}),
                          prism(6, 0.01 / cosine(pi / 6), 0.03)};
  WorldSpec spec;
  spec.bodies = floor_of(kind, speed + 0.3);
  spec.bodies.push_back(body("it", shapes.at(shape), {{0.003, 0.01, 0}, heading_deg(20)}));
  for (BodySpec& each : spec.bodies) each.material.friction = 0;
  spec.bodies.back().velocity = {0, 0, -speed};
  const Ride result = ride(spec, "it", speed);
  CHECK(result.hop < 5e-5);
  CHECK(result.speed_lost * speed < 0.02);
}

TEST_CASE("No seam is felt between flush shapes, whatever bodies they belong to") {
  enum class Owners { one_moving, two_moving, fixed_then_moving, moving_then_fixed };
  const Owners owners = GENERATE(Owners::one_moving, Owners::two_moving, Owners::fixed_then_moving,
                                 Owners::moving_then_fixed);
  const int shape = GENERATE(0, 1, 2);
  const double speed = GENERATE(0.3, 2.0, 8.0);
  const double lip = GENERATE(0.0, 2e-5);
  CAPTURE(owners, shape, speed, lip);
  WorldSpec spec;
  const double seam = -0.4 * speed;
  for (const bool far : {false, true}) {
    const Shape slab = box({0.2, 0.02, 8}, {{0, (far ? lip : 0) - 0.01, seam + (far ? -4 : 4)}});
    if (far && owners == Owners::one_moving) {
      spec.bodies[0].shapes.push_back(slab);
      continue;
    }
    spec.bodies.push_back(body(far ? "far" : "near", slab, {}));
    spec.bodies.back().fixed =
        owners == (far ? Owners::moving_then_fixed : Owners::fixed_then_moving);
    if (spec.bodies.back().fixed) continue;
    spec.joints.push_back({"stay-" + spec.bodies.back().name, "world", spec.bodies.back().name});
  }
  const std::array shapes{box({0.03, 0.02, 0.04}), sphere(0.01), cylinder(0.01, 0.02)};
  // Its name sorts between the slabs', so it is side a of one pair and side b of the other.
  spec.bodies.push_back(body("it", shapes.at(shape), {{0.003, 0.01, 0}, heading_deg(20)}));
  for (BodySpec& each : spec.bodies) each.material.friction = 0;
  spec.bodies.back().velocity = {0, 0, -speed};
  const Ride result = ride(spec, "it", speed);
  CHECK(result.hop < 5e-5);
  CHECK(result.speed_lost * speed < 0.02);
}

TEST_CASE("A real step is felt, and a ramp is climbed without a kick") {
  WorldSpec spec = car_on_ground();
  spec.cars[0].velocity = {0, 0, -1};
  part(spec.cars[0].car, "motor").surface_top_speed_mps = 1;
  Triangles surface;
  SECTION("a step of 1 mm") {
    surface.add_floor({-0.2, 0.001, -3}, {0.2, 0.001, -0.3}, 0.1);
    spec.bodies.push_back(fixed("step", surface.shape()));
    CHECK(run(spec, 60).car(0).pose.position.y == Approx(0.017).margin(2e-5));
  }
  SECTION("a ramp of 5 deg") {
    surface.add({-0.2, 0, -0.3}, {0.2, 0, -0.3}, {0.2, 0.175, -2.3}, {-0.2, 0.175, -2.3});
    spec.bodies.push_back(fixed("ramp", surface.shape()));
    const BodyState car = run(spec, 60).car(0);
    CHECK(car.velocity.y / -car.velocity.z == Approx(0.0875).epsilon(0.01));
    CHECK(std::abs(yaw_deg(car)) < 0.01);
  }
}

TEST_CASE("A fast wheel meets a low step before it is inside it") {
  const double height = GENERATE(0.0002, 0.0005, 0.002);
  const double speed = GENERATE(2.0, 8.0);
  CAPTURE(height, speed);
  WorldSpec spec = car_on_ground();
  spec.cars[0].motor = false;
  spec.cars[0].velocity = {0, 0, -speed};
  Triangles pad;
  pad.add_floor({-0.2, height, -0.3 - speed / 2}, {0.2, height, -0.3}, 0.05);
  spec.bodies.push_back(fixed("pad", pad.shape()));
  World world = make_world(spec);
  Worst depth;
  Worst highest;
  run(world, 20, [&] {
    highest.add(state_of(world, "a/tire-fl").pose.position.y);
    for (const Contact& contact : world.contacts()) {
      for (const ContactPoint& point : contact.points) depth.add(std::max(point.depth, 0.0));
    }
  });
  CHECK(depth < 1e-4);
  CHECK(highest > 0.016 + height - 2e-5);
}

}  // namespace pitwall::test
