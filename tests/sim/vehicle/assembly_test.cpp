#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

Vec3 position_after(const CarSpec& car, int frames) {
  return run(car_on_ground(car), frames).car(0).pose.position;
}

/// How far the car's frame rises and falls while it creeps forward for 2 s.
double creeping_rise(CarSpec car, double start_height) {
  part(car, "motor").surface_top_speed_mps = 0.06;
  part(car, "motor").drive_impulse_ns = 0.1;
  WorldSpec spec = car_on_ground(std::move(car));
  spec.cars[0].pose.position.y = start_height;
  World world = make_world(spec);
  double lowest = start_height;
  double highest = 0;
  run(world, 120, [&] {
    lowest = std::min(lowest, world.car(0).pose.position.y);
    highest = std::max(highest, world.car(0).pose.position.y);
  });
  CHECK(world.car(0).pose.position.z < -0.1);
  return highest - lowest;
}

std::string warnings_of(const CarSpec& car) {
  std::string text;
  for (const Error& warning : car_warnings(car)) text += warning.message() + "\n";
  return text;
}

}  // namespace

TEST_CASE(
    "A car is a primary body and one body for each wheel, and their masses sum to the car's") {
  const World world = make_world(car_on_ground());
  CHECK(world.bodies().size() == 11);
  CHECK(state_of(world, "a/chassis").mass == Approx(0.154));
  CHECK(state_of(world, "a/tire-fl").mass == 0.01);
  CHECK(measure_car(plain_car())->mass == Approx(0.2));

  CarSpec by_density = plain_car();
  part(by_density, "battery").mass.reset();
  CHECK(measure_car(by_density)->mass == Approx(0.14 + 7850 * 0.03 * 0.01 * 0.05));
}

TEST_CASE("A mount that points the other way drives the car forward all the same") {
  const CarSpec mirrored = with_tires([](PartSpec& tire) {
    if (tire.chassis_mount->position.x < 0) tire.chassis_mount->rotation = heading_deg(180);
  });
  CHECK(length(position_after(mirrored, 60) - position_after(plain_car(), 60)) < 1e-6);
}

TEST_CASE("A wheel hinges about its mount, however its part is drawn") {
  Dice dice(8);
  const CarSpec turned = with_tires([&](PartSpec& tire) {
    tire.part_mount = {dice.vector(0.1), dice.rotation()};
    tire.shapes[0].pose = tire.part_mount;
  });
  CHECK(length(position_after(turned, 60) - position_after(plain_car(), 60)) < 1e-6);

  const World world = run(car_on_ground(turned), 20);
  const PartSpec& tire = turned.parts[part_index(turned, "tire-rl")];
  const Pose hub = state_of(world, "a/tire-rl").pose * tire.part_mount;
  const Pose mount = world.car(0).pose * *tire.chassis_mount;
  CHECK(length(hub.position - mount.position) < 1e-12);
  CHECK(length(rotate(hub.rotation, {1, 0, 0}) - rotate(mount.rotation, {1, 0, 0})) < 1e-12);
  CHECK(angle_between_deg(hub.rotation, mount.rotation) > 1);
}

TEST_CASE("An axis is never taken from a wheel's shape") {
  // Cylinders that stand upright on hinges along X tumble end over end, corner to corner.
  const CarSpec car = with_tires([](PartSpec& tire) {
    tire.shapes = {cylinder(0.016, 0.032)};
    tire.part_mount.rotation = turn_deg({0, 0, 1}, 90);
  });
  CHECK(creeping_rise(car, 0.016) == Approx(0.016 * (std::sqrt(2.0) - 1)).epsilon(0.02));
}

TEST_CASE("An off-centre wheel lifts the car by twice its offset") {
  const CarSpec car = with_tires([](PartSpec& tire) { tire.shapes[0].pose.position.y = 0.001; });
  CHECK(creeping_rise(car, 0.015) == Approx(0.002).epsilon(0.02));
}

TEST_CASE("A hexagonal wheel lifts the car from its flats to its corners") {
  const CarSpec car = with_tires([](PartSpec& tire) { tire.shapes = {prism(6, 0.016, 0.012)}; });
  const double flat = 0.016 * cosine(pi / 6);
  CHECK(creeping_rise(car, flat) == Approx(0.016 - flat).epsilon(0.02));
}

TEST_CASE("Lopsided wheels that spin in flight keep the car's momentum and energy") {
  WorldSpec spec = without_gravity();
  Dice dice(9);
  const CarSpec car = with_tires([&](PartSpec& tire) {
    tire.shapes = {box({0.01, 0.02, 0.03}, {dice.vector(0.003), dice.rotation()})};
  });
  spec.cars.push_back({"a", car, {}, {0, 0, -4}, false});
  World world = make_world(spec);
  const Vec3 start = momentum(world);
  const double energy = kinetic_energy(world);
  run(world, 120);
  CHECK(length(momentum(world) - start) < 1e-9);
  CHECK(kinetic_energy(world) == Approx(energy).epsilon(1e-9));
  CHECK(length(world.car(0).spin) > 0.01);
}

TEST_CASE("A car that is not whole is refused by part and field") {
  CarSpec car = plain_car();
  const std::string wheel = GENERATE("tire-fl", "roller-fr");
  part(car, wheel).chassis_mount.reset();
  CHECK(measure_car(car).error().field == "parts[" + wheel + "].chassis_mount");
  part(car, wheel).chassis_mount = Pose{{}, {0, 0, 0, 0}};
  CHECK(measure_car(car).error().field == "parts[" + wheel + "].chassis_mount.rotation");
  car.parts.erase(car.parts.begin());
  CHECK(refusal(car_on_ground(car)) == "cars[a].car.parts: a car has one chassis, not 0");
}

TEST_CASE("The order in which parts are declared changes no bit") {
  CarSpec reversed = plain_car();
  std::ranges::reverse(reversed.parts);
  CHECK((saved(run(car_on_ground(reversed, 15), 60)) ==
         saved(run(car_on_ground(plain_car(), 15), 60))));
}

TEST_CASE("Teleporting a car moves every body, with the tires rolling to match") {
  World world = run(car_on_ground(), 20);
  const Pose target{{5, 0.016, 7}, heading_deg(90)};
  world.teleport_car(0, target, {-2, 0, 0});
  const CarSpec car = plain_car();
  for (std::size_t i = 0; i < car.parts.size(); ++i) {
    CHECK(length(world.part_pose(0, i).position - target * car.parts[i].chassis_mount->position) <
          1e-12);
  }
  for (const BodyState& state : world.bodies())
    CHECK(length(state.velocity - Vec3{-2, 0, 0}) < 1e-12);
  CHECK(state_of(world, "a/tire-rr").spin.z == Approx(2 / 0.016));
}

TEST_CASE("A frozen car holds every body still, stands like a wall, and drives on when released") {
  WorldSpec spec = car_on_ground();
  spec.bodies.push_back(body("ball", sphere(0.01), {{0.034, 0.01, 1.5}}));
  spec.bodies[0].velocity = {0, 0, -3};
  World world = run(spec, 10);
  world.freeze_car(0, true);
  const std::vector<BodyState> before = world.bodies();
  run(world, 60);
  for (std::size_t i = 0; i < 11; ++i) CHECK(world.bodies()[i].pose == before[i].pose);
  CHECK(state_of(world, "ball").pose.position.z > world.car(0).pose.position.z);
  world.freeze_car(0, false);
  run(world, 10);
  CHECK(world.car(0).velocity.z < -0.5);
}

TEST_CASE("Scaling a car resizes every body and keeps its mass and top speed, and is restored") {
  World world = make_world(car_on_ground());
  REQUIRE_FALSE(world.scale_car(0, 2));
  world.teleport_car(0, {{0, 0.032, 0}});
  CHECK(length(state_of(world, "a/tire-fl").pose.position - Vec3{-0.068, 0.032, -0.096}) < 1e-12);
  CHECK(length(state_of(world, "a/roller-fr").pose.position - Vec3{0.08, 0.04, -0.146}) < 1e-12);
  CHECK(world.car(0).mass == Approx(0.154));
  run(world, 90);
  CHECK(world.car(0).pose.position.y == Approx(0.032).margin(1e-5));
  CHECK(state_of(world, "a/tire-fl").spin.x == Approx(-3.5 / 0.032).epsilon(1e-4));

  World restored = make_world(car_on_ground());
  REQUIRE_FALSE(restored.load_state(saved(world)));
  run(world, 5);
  run(restored, 5);
  CHECK((saved(restored) == saved(world)));
  CHECK(world.scale_car(0, 0)->field == "scale");
}

TEST_CASE("A contact names the car and the part that touched") {
  const World world = run(car_on_ground(), 2);
  const CarSpec car = plain_car();
  REQUIRE(world.contacts().size() == 4);
  for (const Contact& contact : world.contacts()) {
    CHECK(contact.a.car == 0);
    CHECK("a/" + car.parts.at(contact.a.part).name == contact.a.body);
    CHECK(contact.b.body == "ground");
    CHECK(contact.normal.y == Approx(1));
    CHECK(std::abs(contact.points.at(0).position.y) < 1e-5);
  }
}

TEST_CASE(
    "A designer is warned of wheels that are not round, parts that drag and hidden colliders") {
  using Catch::StartsWith;
  CarSpec car = plain_car();
  REQUIRE(warnings_of(car).empty());
  SECTION("faceted") {
    part(car, "tire-fl").shapes = {prism(24, 0.016, 0.012)};
    CHECK_THAT(warnings_of(car), StartsWith("parts[tire-fl]: is not round,"));
  }
  SECTION("off centre") {
    part(car, "roller-fl").shapes[0].pose.position.z = 0.0005;
    CHECK_THAT(warnings_of(car), StartsWith("parts[roller-fl]: is not round about its hinge"));
  }
  SECTION("dragging") {
    part(car, "battery").chassis_mount->position.y = -0.012;
    CHECK(warnings_of(car) == "parts[battery]: drags on the road: its clearance is -1 mm\n");
  }
  SECTION("inside a roller") {
    part(car, "chassis").shapes.push_back(box({0.003, 0.003, 0.003}, {{-0.04, 0.004, -0.073}}));
    CHECK_THAT(warnings_of(car),
               StartsWith("parts[chassis]: has a collider hidden inside the roller roller-fl"));
  }
  SECTION("a roller inside the shell") {
    part(car, "roller-fl").chassis_mount->position = {0, 0.012, 0.03};
    CHECK_THAT(warnings_of(car), StartsWith("parts[roller-fl]: is hidden inside shell"));
  }
}

}  // namespace pitwall::test
