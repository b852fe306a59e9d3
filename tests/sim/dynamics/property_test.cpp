#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

/// Five bodies, and sometimes a car, about to fall on each other. None overlaps another.
WorldSpec falling_heap(int seed) {
  Dice dice(seed);
  WorldSpec spec;
  if (seed % 2 == 1) {
    spec.ground = material("asphalt");
  } else {
    Triangles floor;
    floor.add_floor({-3, 0, -3}, {3, 0, 3}, 0.2);
    spec.bodies.push_back(fixed("floor", floor.shape()));
  }
  const auto names = material_names();
  for (int i = 0; i < 5; ++i) {
    const Shape shape = dice.shape(dice.below(5), 0.03);
    const Pose pose{Vec3{0, 0.04 + 0.06 * i, 0} + dice.vector(0.004), dice.rotation()};
    spec.bodies.push_back(
        body("body" + std::to_string(i), shape, pose, material(names[dice.below(12)])));
    spec.bodies.back().velocity = dice.vector(0.1);
    spec.bodies.back().spin = dice.vector(20);
  }
  if (seed % 3 == 0)
    spec.cars.push_back({"a", plain_car(), {{0, 0.45, 0}, dice.rotation()}, {}, false});
  return spec;
}

/// Bodies and two cars that all hit the ground, a wall or each other within one frame.
WorldSpec crash(int seed) {
  Dice dice(seed);
  WorldSpec spec = car_on_ground(plain_car(), dice.between(-30, 30));
  spec.cars[0].velocity = {dice.between(0, 1), 0, -3};
  spec.cars.push_back(
      {"b", plain_car(), {{0.02, 0.016, -0.19}, heading_deg(dice.between(150, 210))}, {0, 0, 2}});
  Triangles wall;
  wall.add({0.5, 0, -1}, {0.5, 0, 3}, {0.5, 1, 3}, {0.5, 1, -1});
  spec.bodies.push_back(fixed("wall", wall.shape()));
  for (int kind = 0; kind < 5; ++kind) {
    const Pose pose{{0.475, 0.025, 0.2 * kind + 0.5}, dice.rotation()};
    spec.bodies.push_back(body("body" + std::to_string(kind), dice.shape(kind, 0.025), pose));
    spec.bodies.back().velocity = Vec3{1.5, -1.5, 0} + dice.vector(0.5);
    spec.bodies.back().spin = dice.vector(10);
  }
  return spec;
}

/// A turn about +Y and a move along the ground, after a mirror in x = 0 if asked for.
struct Change {
  Pose pose;
  bool mirror = false;

  [[nodiscard]] Vec3 flip(Vec3 v) const { return {mirror ? -v.x : v.x, v.y, v.z}; }
  [[nodiscard]] Quat flip(Quat q) const { return mirror ? Quat{q.x, -q.y, -q.z, q.w} : q; }
  [[nodiscard]] Pose flip(const Pose& p) const { return {flip(p.position), flip(p.rotation)}; }
  [[nodiscard]] Vec3 velocity(Vec3 v) const { return rotate(pose.rotation, flip(v)); }

  [[nodiscard]] WorldSpec apply(WorldSpec spec) const {
    for (CarPlacement& car : spec.cars) {
      car.pose = pose * flip(car.pose);
      car.velocity = velocity(car.velocity);
      for (PartSpec& each : car.car.parts) each.chassis_mount = flip(*each.chassis_mount);
    }
    for (BodySpec& each : spec.bodies) {
      // The shapes are their own mirror images, and the wall is in the plane x = 0.5.
      if (each.fixed && mirror) each.pose.position.x = 1;
      each.pose = pose * flip(each.pose);
      each.velocity = velocity(each.velocity);
      each.spin = velocity(each.spin) * (mirror ? -1 : 1);
    }
    return spec;
  }
};

void check_symmetry(const std::string& name, const Change& change) {
  Worst position;
  Worst velocity;
  for (int seed = 0; seed < 20; ++seed) {
    const WorldSpec spec = crash(seed);
    const World plain = run(spec, 1);
    const World changed = run(change.apply(spec), 1);
    REQUIRE(kinetic_energy(plain) < 0.9 * kinetic_energy(make_world(spec)));
    for (const BodyState& state : plain.bodies()) {
      const BodyState other = state_of(changed, state.name);
      position.add(length(change.pose * change.flip(state.centre_of_mass) - other.centre_of_mass));
      velocity.add(length(change.velocity(state.velocity) - other.velocity));
    }
  }
  figure("One frame of 20 crashes, " + name + ": difference in position, mm", position * 1e3, 0.01);
  figure("One frame of 20 crashes, " + name + ": difference in velocity, m/s", velocity, 0.002);
}

}  // namespace

TEST_CASE("Turning, mirroring or moving a scene turns, mirrors or moves its result", "[figure]") {
  check_symmetry("turned by 37 deg", {{{}, heading_deg(37)}});
  check_symmetry("mirrored", {{}, true});
  check_symmetry("moved by 400 m", {{{240, 0, -320}}});
}

TEST_CASE("With motors off, energy never rises by more than 0.5 percent of the peak kinetic energy",
          "[figure]") {
  Worst rise;
  for (int seed = 0; seed < 100; ++seed) {
    WorldSpec spec = seed < 80 ? falling_heap(seed) : crash(seed);
    for (CarPlacement& car : spec.cars) car.motor = false;
    World world = make_world(spec);
    double lowest = total_energy(world);
    double peak = kinetic_energy(world);
    Worst gain;
    run(world, 120, [&] {
      lowest = std::min(lowest, total_energy(world));
      gain.add(total_energy(world) - lowest);
      peak = std::max(peak, kinetic_energy(world));
    });
    rise.add(gain / peak);
  }
  figure("Rise in energy, 100 heaps and crashes, % of the peak kinetic energy", rise * 100, 0.5);
}

TEST_CASE("A rolling coin and a perfectly elastic tumbler gain no energy") {
  WorldSpec spec;
  spec.ground = GENERATE(material("asphalt"), Material{0, 1});
  spec.bodies.push_back(body("coin", cylinder(0.012, 0.002),
                             {{0, GENERATE(0.0125, 0.2), 0}, turn_deg({0, 0, 1}, 20)},
                             *spec.ground));
  spec.bodies[0].spin = {3, 40, 1};
  World world = make_world(spec);
  double lowest = total_energy(world);
  double peak = 0;
  Worst gain;
  run(world, 900, [&] {
    lowest = std::min(lowest, total_energy(world));
    gain.add(total_energy(world) - lowest);
    peak = std::max(peak, kinetic_energy(world));
  });
  CHECK(gain < 0.005 * peak);
}

TEST_CASE("The scalar and the vector solvers give the same bits") {
  for (int seed = 0; seed < 8; ++seed) {
    WorldSpec spec = seed < 4 ? falling_heap(3 * seed) : crash(seed);
    spec.config.contact_normal_order_policy = seed % 2;
    World scalar = make_world(spec, Simd::scalar);
    run(scalar, 60);
    for (const Simd simd : {Simd::baseline, Simd::best}) {
      World vector = make_world(spec, simd);
      run(vector, 60);
      CHECK((saved(vector) == saved(scalar)));
    }
  }
}

TEST_CASE("A state in which a body is out of play, though it always is in, is refused") {
  WorldSpec spec;
  spec.bodies.push_back(body("it", sphere(0.01), {}));
  // A body that is out of play is saved as that one flag.
  const MaybeError error = make_world(spec).load_state(std::array<std::uint8_t, 1>{0});
  REQUIRE(error);
  CHECK(error->field == "state.bodies");
}

TEST_CASE("A crash in one place changes no bit in another") {
  WorldSpec spec = crash(1);
  spec.cars.push_back({"far", plain_car(), {{-20, 0.016, 0}}});
  const BodyState with_crash = run(spec, 60).car(2);
  spec.cars.erase(spec.cars.begin(), spec.cars.begin() + 2);
  spec.bodies.clear();
  CHECK(run(spec, 60).car(0).pose == with_crash.pose);
}

TEST_CASE("A state saved at any frame goes on, in a new world, to the bits of an unbroken run") {
  const int seed = GENERATE(0, 3, 7, 8);
  const WorldSpec spec = seed < 5 ? falling_heap(seed) : crash(seed);
  World unbroken = make_world(spec);
  for (int frame = 0; frame < 40; ++frame) {
    World restored = make_world(spec);
    REQUIRE_FALSE(restored.load_state(saved(unbroken)));
    CHECK(restored.contacts().size() == unbroken.contacts().size());
    unbroken.step();
    restored.step();
    REQUIRE((saved(restored) == saved(unbroken)));
  }
}

TEST_CASE(
    "A state that is cut off, too long or damaged is refused or safe, and a refusal changes "
    "nothing") {
  World world = run(crash(2), 10);
  const std::vector<std::uint8_t> good = saved(world);
  for (std::size_t size = 0; size < good.size(); size += 7) {
    REQUIRE(world.load_state(std::span(good).first(size)));
  }
  std::vector<std::uint8_t> longer = good;
  longer.push_back(0);
  REQUIRE(world.load_state(longer));
  REQUIRE((saved(world) == good));

  Dice dice(7);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::uint8_t> damaged = good;
    damaged[dice.below(static_cast<int>(good.size()))] ^= 1U << dice.below(8);
    if (world.load_state(damaged)) {
      REQUIRE((saved(world) == good));
    } else {
      world.step();
      REQUIRE(std::isfinite(total_energy(world)));
      REQUIRE_FALSE(world.load_state(good));
    }
  }
}

}  // namespace pitwall::test
