#include "tests/sim/support/random_car.hpp"

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

/// A coasting car that meets, at `angle_deg`, the inside of a round wall about the origin.
WorldSpec at_wall(const CarSpec& car, double radius, double angle_deg, double speed,
                  double height = 0.06) {
  Triangles wall;
  for (int i = 0; i < 720; ++i) {
    const Vec3 from = rotate(heading_deg(i * 0.5), {radius, 0, 0});
    const Vec3 to = rotate(heading_deg((i + 1) * 0.5), {radius, 0, 0});
    wall.add(from, to, to + Vec3{0, height, 0}, from + Vec3{0, height, 0});
  }
  WorldSpec spec = car_on_ground(car);
  spec.bodies.push_back(fixed("wall", wall.shape(), material("abs")));
  const Vec3 hit = rotate(heading_deg(angle_deg), {radius, 0, 0});
  spec.cars[0].pose.position = {hit.x - measure_car(car)->upper.x, 0.016, hit.z + 0.2};
  spec.cars[0].velocity = {0, 0, -speed};
  spec.cars[0].motor = false;
  return spec;
}

}  // namespace

TEST_CASE("A car follows a curved wall entered at 5 to 30 deg and 2 to 8 m/s", "[figure]") {
  Dice dice(13);
  int lost = 0;
  Worst tilt;
  Worst gain;
  for (int design = 0; design < 4; ++design) {
    const CarSpec car = design == 0 ? plain_car() : random_sound_car(dice);
    for (const double radius : {3.0, 8.0}) {
      for (const double speed : {2, 4, 6, 8}) {
        for (const double angle : {5, 10, 20, 30}) {
          World world = make_world(at_wall(car, radius, angle, speed));
          const double start = total_energy(world);
          double lowest = start;
          run(world, 60, [&] {
            tilt.add(
                degrees(std::acos(std::min(1.0, rotate(world.car(0).pose.rotation, {0, 1, 0}).y))));
            lowest = std::min(lowest, total_energy(world));
            gain.add((total_energy(world) - lowest) / start);
          });
          const Pose end = world.car(0).pose;
          const Vec3 along = normalized(cross({0, 1, 0}, end.position));
          const bool follows = dot(along, rotate(end.rotation, {0, 0, -1})) > cosine(radians(5)) &&
                               std::abs(radius - 0.06 - length(end.position)) < 0.03;
          if (!follows)
            UNSCOPED_INFO("car " << design << ", " << radius << " m, " << speed << " m/s, " << angle
                                 << " deg");
          lost += follows ? 0 : 1;
        }
      }
    }
  }
  figure("Curved wall, 4 cars, 128 entries: not along it within 5 deg after 1 s", lost, 0);
  figure("Curved wall: greatest tilt, deg", tilt, 15);
  figure("Curved wall: greatest rise in energy, %", gain * 100, 0.01);
}

TEST_CASE("A coasting car loses to a faceted bend only what friction explains") {
  constexpr double radius = 3;
  const double speed = GENERATE(6.0, 14.0, 14.9, 16.0);
  CarSpec car = plain_car();
  part(car, "battery").mass = 0.36;
  World world = make_world(at_wall(car, radius, 10, speed, 2));
  run(world, 6);
  const double before = length(world.car(0).velocity);
  run(world, 24);
  // The rollers carry the turn and the tires the weight, and the tires scrub at half the wheelbase
  // over the radius.
  constexpr double rollers_on_wall = 0.9 * 0.95;  // The rolling factors of aluminium and ABS.
  constexpr double tires_on_road = 1.2;
  constexpr double friction = 1.025;
  constexpr double half_wheelbase = 0.048;
  const double rolling =
      0.015 * (rollers_on_wall * before * before / radius + tires_on_road * gravity);
  const double scrub = friction * gravity * half_wheelbase / radius;
  const double resisted = (rolling + scrub) * 24 * frame_time;
  CAPTURE(speed, resisted);
  CHECK(before - length(world.car(0).velocity) == Approx(resisted).epsilon(0.1));
}

TEST_CASE("A car of 500 g on rollers of 1 g corners at 20 g with its hinges closed", "[figure]") {
  CarSpec car = plain_car();
  part(car, "battery").mass = 0.36;
  // At 20 g the rollers carry the car, and it may ride up the wall.
  World world = make_world(at_wall(car, 1, 10, 15, 2));
  Worst depth;
  Worst gap;
  Worst cornering;
  run(world, 30, [&] {
    const BodyState primary = world.car(0);
    for (const PartSpec& each : car.parts) {
      if (each.type != PartType::roller && each.type != PartType::tire) continue;
      const Vec3 centre = state_of(world, "a/" + each.name).pose.position;
      gap.add(length(centre - primary.pose * each.chassis_mount->position));
      if (each.type == PartType::roller)
        depth.add(std::max(length({centre.x, 0, centre.z}) + 0.008 - 1, 0.0));
    }
    if (std::ranges::any_of(world.contacts(), [](const Contact& c) { return c.b.body == "wall"; }))
      cornering.add(dot(primary.velocity, primary.velocity) / 0.95 / gravity);
  });
  REQUIRE(cornering > 20);
  CHECK(length(world.car(0).velocity) > 10);
  figure("500 g on 1 g rollers at 20 g: hinge gap, mm", gap * 1e3, 0.01);
  figure("500 g on 1 g rollers at 20 g: depth of a roller in the wall, mm", depth * 1e3, 0.3);
}

}  // namespace pitwall::test
