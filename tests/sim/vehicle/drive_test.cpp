#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

// The plain car: 0.2 kg, and 0.9 N of drive. Each tire's inertia adds half its 10 g to the mass.
constexpr double mass = 0.2;
constexpr double rolling_mass = 0.22;
constexpr double drive_force = 0.015 * 60;
constexpr double rolling_force = 0.015 * 1.2 * 1.0 * mass * gravity;

double speed_of(const World& world) { return -world.car(0).velocity.z; }

/// Between frames 6 and 24.
double acceleration(const WorldSpec& spec) {
  World world = run(spec, 6);
  const double before = speed_of(world);
  run(world, 18);
  return (speed_of(world) - before) / 0.3;
}

WorldSpec without_rolling_resistance(WorldSpec spec = car_on_ground()) {
  spec.ground->rolling_resistance = 0;
  return spec;
}

double tire_rate(const World& world, const std::string& tire = "a/tire-fl") {
  return world.car(0).spin.x - state_of(world, tire).spin.x;
}

}  // namespace

TEST_CASE("A frame of drive gives the motor's momentum, less what the tires take to spin") {
  World world = make_world(without_rolling_resistance());
  double before = 0;
  run(world, 30, [&] {
    CHECK(-momentum(world).z - before == Approx(0.015 * mass / rolling_mass).epsilon(0.002));
    before = -momentum(world).z;
  });
}

TEST_CASE("Thrust is capped by friction, the mean of the two materials") {
  WorldSpec spec = car_on_ground();
  spec.ground = material("ice");
  part(spec.cars[0].car, "motor").drive_impulse_ns = 0.1;
  CHECK(acceleration(spec) == Approx((1.2 + 0.1) / 2 * gravity).epsilon(0.002));
}

TEST_CASE("Drive stops at the top speed with no overshoot") {
  WorldSpec spec = GENERATE(car_on_ground(), without_rolling_resistance());
  part(spec.cars[0].car, "motor").drive_impulse_ns = GENERATE(0.015, 0.1);
  World world = make_world(spec);
  Worst fastest;
  Worst fastest_tire;
  run(world, 120, [&] {
    fastest.add(speed_of(world));
    fastest_tire.add(tire_rate(world) * 0.016);
  });
  CHECK(speed_of(world) == Approx(3.5).epsilon(1e-3));
  CHECK(fastest < 3.5 * 1.001);
  // The chassis pitches after a tire has been solved, which shows in their relative spin.
  CHECK(fastest_tire < 3.5 * 1.003);
}

TEST_CASE("A tire of 13 mm reaches 615 rad/s and 8 m/s") {
  WorldSpec spec =
      car_on_ground(with_tires([](PartSpec& tire) { tire.shapes = {cylinder(0.013, 0.012)}; }));
  spec.cars[0].pose.position.y = 0.013;
  part(spec.cars[0].car, "motor").surface_top_speed_mps = 8;
  const World world = run(spec, 180);
  CHECK(speed_of(world) == Approx(8).epsilon(1e-4));
  CHECK(tire_rate(world) == Approx(615.38).epsilon(1e-4));
}

TEST_CASE("In the air the tires spin up, the rollers do not, and there is no thrust") {
  WorldSpec spec = car_on_ground();
  spec.config.gravity = {};
  spec.ground.reset();
  const World world = run(spec, 30);
  CHECK(length(momentum(world)) < 1e-8);
  CHECK(tire_rate(world) == Approx(3.5 / 0.016).epsilon(1e-4));
  CHECK(std::abs(state_of(world, "a/roller-fl").spin.y) < 1e-4);
  // The chassis turns the other way: nose up.
  CHECK(world.car(0).spin.x > 1);
}

TEST_CASE("The motor never brakes a car that runs downhill past its top speed") {
  WorldSpec spec = car_on_ground();
  spec.config.gravity = rotate(turn_deg({1, 0, 0}, 10), {0, -gravity, 0});
  spec.cars[0].velocity = {0, 0, -4};
  const double pull = mass * gravity * sine(radians(10)) - rolling_force * cosine(radians(10));
  CHECK(acceleration(spec) == Approx(pull / rolling_mass).epsilon(0.002));
}

TEST_CASE("The unbroken tires share the whole drive, and a broken one gets none") {
  const std::vector<std::string> tires{"tire-fl", "tire-rr", "tire-fr", "tire-rl"};
  const int broken = GENERATE(1, 2, 3, 4);
  CAPTURE(broken);
  WorldSpec spec = without_rolling_resistance();
  // Weak enough for one tire's grip.
  part(spec.cars[0].car, "motor").drive_impulse_ns = 0.003;
  spec.cars[0].broken.assign(tires.begin(), tires.begin() + broken);
  CHECK(acceleration(spec) ==
        Approx(broken == 4 ? 0 : 0.18 / rolling_mass).epsilon(0.005).margin(1e-5));

  spec.ground.reset();
  const World in_air = run(spec, 1);
  for (int i = 0; i < 4; ++i) {
    // One frame's share of 0.003 N s at the rim, on an inertia of m r^2 / 2.
    const double expected = i < broken ? 0 : 0.003 / (4 - broken) / (0.005 * 0.016);
    CHECK(-state_of(in_air, "a/" + tires[i]).spin.x == Approx(expected).margin(0.05));
  }
}

TEST_CASE("Rolling resistance is the constant times both factors, the load and the radius") {
  WorldSpec spec = car_on_ground();
  CHECK(acceleration(spec) == Approx((drive_force - rolling_force) / rolling_mass).epsilon(0.002));
  spec.cars[0].motor = false;
  const double way = GENERATE(1, -1);
  spec.cars[0].velocity = {0, 0, -2 * way};
  spec.ground = material("snow");
  CHECK(acceleration(spec) == Approx(-way * 1.8 * rolling_force / rolling_mass).epsilon(0.002));
}

TEST_CASE("Rolling resistance stops a car and never reverses it") {
  WorldSpec spec = car_on_ground();
  spec.cars[0].motor = false;
  spec.cars[0].velocity = {0, 0, -0.1};
  World world = make_world(spec);
  run(world, 90, [&] { REQUIRE(speed_of(world) > -1e-4); });
  CHECK(std::abs(speed_of(world)) < 1e-6);
  CHECK(-world.car(0).pose.position.z ==
        Approx(0.01 / (2 * rolling_force / rolling_mass)).epsilon(0.01));
}

TEST_CASE("A tire with several contacts counts neither its drive nor its load twice") {
  const WorldSpec spec = car_on_ground(with_tires([](PartSpec& tire) {
    tire.shapes = {cylinder(0.016, 0.004, {{-0.004, 0, 0}}),
                   cylinder(0.016, 0.004, {{0.004, 0, 0}})};
  }));
  REQUIRE(run(spec, 5).contacts().size() == 8);
  CHECK(acceleration(spec) == Approx((drive_force - rolling_force) / rolling_mass).epsilon(0.005));
}

TEST_CASE("Restitution is the smaller of the two for a wheel, and else the mean") {
  const auto rebound = [](double roll_deg) {
    WorldSpec spec = car_on_ground();
    spec.config.gravity = {};
    spec.ground = material("ice");
    spec.cars[0].pose = {{0, 0.05, 0}, turn_deg({0, 0, 1}, roll_deg)};
    spec.cars[0].velocity = {0, -2, 0};
    spec.cars[0].motor = false;
    const World world = run(spec, 3);
    CHECK(length(world.car(0).spin) < 0.1);
    return momentum(world).y / (2 * mass);
  };
  CHECK(rebound(0) == Approx(std::min(0.85, 0.5)).epsilon(0.005));
  CHECK(rebound(180) == Approx((0.4 + 0.5) / 2).epsilon(0.005));
}

TEST_CASE("A fixture without tires is pushed on its primary body, up to its top speed") {
  WorldSpec spec = without_gravity();
  CarSpec sled = plain_car();
  std::erase_if(sled.parts, [](const PartSpec& each) { return each.type == PartType::tire; });
  spec.cars.push_back({"a", sled});
  CHECK(acceleration(spec) == Approx(drive_force / 0.16));
  CHECK(speed_of(run(spec, 60)) == Approx(3.5));
}

TEST_CASE("A car that has stood idle for 10 s moves on the next frame") {
  World world = make_world(without_rolling_resistance());
  world.set_controls(0, {0, 1});
  run(world, 600);
  REQUIRE(std::abs(speed_of(world)) < 1e-4);
  world.set_controls(0, {1, 1});
  world.step();
  CHECK(speed_of(world) == Approx(0.015 / rolling_mass).epsilon(0.02));
}

}  // namespace pitwall::test
