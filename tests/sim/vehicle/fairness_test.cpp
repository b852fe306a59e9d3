#include "tests/sim/support/random_car.hpp"

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

struct Compass {
  double first_harmonic = 0;
  double largest = 0;
};

/// The yaw of the scene's car after `frames`, over evenly spread headings.
Compass sweep_headings(WorldSpec spec, int headings, int frames) {
  Vec3 harmonic;
  Worst largest;
  for (int i = 0; i < headings; ++i) {
    const double heading = 360.0 * i / headings;
    spec.cars[0].pose.rotation = heading_deg(heading);
    const World world = run(spec, frames);
    REQUIRE(length(world.car(0).pose.position - spec.cars[0].pose.position) > 1);
    const double yaw = yaw_deg(world.car(0), heading);
    harmonic += rotate(heading_deg(heading), {2 * yaw / headings, 0, 0});
    largest.add(yaw);
  }
  return {length(harmonic), largest};
}

/// The plain car's body with no wheels, sliding on `shapes`.
WorldSpec fixture(const std::vector<Shape>& shapes) {
  CarSpec car = plain_car();
  std::erase_if(car.parts, [](const PartSpec& each) {
    return each.type == PartType::tire || each.type == PartType::roller;
  });
  part(car, "chassis").shapes = shapes;
  part(car, "chassis").material = material("pe");
  return car_on_ground(car);
}

}  // namespace

TEST_CASE("A car holds its heading for 20 s at each of 24 headings", "[figure]") {
  const std::string where =
      GENERATE("at the origin", "400 m out", "on triangles", "with wheelspin");
  WorldSpec spec = car_on_ground();
  if (where == "400 m out") spec.cars[0].pose.position += {240, 0, -320};
  if (where == "with wheelspin") part(spec.cars[0].car, "motor").drive_impulse_ns = 0.1;
  if (where == "on triangles") {
    Triangles floor;
    floor.add_floor({-72, 0, -72}, {72, 0, 72}, 0.7);
    spec.bodies.push_back(fixed("floor", floor.shape()));
    spec.ground.reset();
  }
  const Compass yaw = sweep_headings(spec, 24, 1200);
  figure("Yaw after 20 s, 24 headings, " + where + ": first harmonic, deg", yaw.first_harmonic,
         0.005);
  figure("Yaw after 20 s, 24 headings, " + where + ": largest, deg", yaw.largest, 0.05);
}

TEST_CASE("Seeded sound cars hold their headings too", "[figure]") {
  Dice dice(11);
  Worst harmonic;
  Worst largest;
  for (int i = 0; i < 12; ++i) {
    const Compass yaw = sweep_headings(car_on_ground(random_sound_car(dice)), 5, 1200);
    harmonic.add(yaw.first_harmonic);
    largest.add(yaw.largest);
  }
  figure("Yaw after 20 s, 5 headings, 12 seeded cars: first harmonic, deg", harmonic, 0.005);
  figure("Yaw after 20 s, 5 headings, 12 seeded cars: largest, deg", largest, 0.05);
}

TEST_CASE("A fast car with a short wheelbase does not weave", "[figure]") {
  Dice dice(12);
  Worst harmonic;
  Worst largest;
  for (const double top_speed : {4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0}) {
    CarSpec car = random_sound_car(dice);
    part(car, "motor").surface_top_speed_mps = top_speed;
    part(car, "motor").drive_impulse_ns *= 0.6;
    part(car, "battery").chassis_mount->position.z = 0;
    car = with_tires([](PartSpec& tire) { tire.chassis_mount->position.z *= 0.6; }, car);
    const Compass yaw = sweep_headings(car_on_ground(car), 5, 1200);
    harmonic.add(yaw.first_harmonic);
    largest.add(yaw.largest);
  }
  // Tighter than for the others: a car that weaves may end near its heading by luck.
  figure("Yaw after 20 s, short cars at 4 to 15 m/s: first harmonic, deg", harmonic, 0.0005);
  figure("Yaw after 20 s, short cars at 4 to 15 m/s: largest, deg", largest, 0.001);
}

TEST_CASE("Wheels, a dragged plate, a sled and a low chassis favour no heading", "[figure]") {
  WorldSpec low = car_on_ground();
  part(low.cars[0].car, "chassis").shapes[0].pose.position.y = -0.0118;
  const std::vector<std::pair<std::string, WorldSpec>> scenes{
      {"round wheels", car_on_ground()},
      {"dragged plate", fixture({box({0.06, 0.004, 0.12}, {{0, -0.014, 0}})})},
      {"sled", fixture({box({0.006, 0.004, 0.12}, {{-0.03, -0.014, 0}}),
                        box({0.006, 0.004, 0.12}, {{0.03, -0.014, 0}})})},
      {"chassis 0.2 mm off the road", low}};
  for (const auto& [name, spec] : scenes) {
    const Compass yaw = sweep_headings(spec, 8, 600);
    figure("Yaw after 10 s, 8 headings, " + name + ": first harmonic, deg", yaw.first_harmonic,
           0.003);
    CHECK(yaw.largest < 0.05);
  }
}

TEST_CASE("With few substeps policy 0 veers by the compass, and policy 1 does not", "[figure]") {
  WorldSpec spec = car_on_ground();
  spec.config.substeps = 2;
  figure("Yaw after 10 s, 8 headings, 2 substeps: first harmonic, deg",
         sweep_headings(spec, 8, 600).first_harmonic, 0.003);
  spec.config.contact_normal_order_policy = 0;
  CHECK(sweep_headings(spec, 8, 600).first_harmonic > 0.003);
}

TEST_CASE("A resting tire shares its load equally between its two points", "[figure]") {
  Dice dice(12);
  Worst uneven;
  for (int i = 0; i < 12; ++i) {
    WorldSpec spec = car_on_ground(i == 0 ? plain_car() : random_sound_car(dice), 31.0 * i);
    spec.cars[0].motor = false;
    const World world = run(spec, 60);
    REQUIRE(world.contacts().size() == 4);
    for (const Contact& contact : world.contacts()) {
      REQUIRE(contact.points.size() == 2);
      uneven.add(contact.points[0].force / (contact.points[0].force + contact.points[1].force) -
                 0.5);
    }
  }
  figure("Load on one point of a resting tire, 12 cars: distance from half, %", uneven * 100, 0.5);
}

}  // namespace pitwall::test
