// Each part of the drivetrain, against a value worked out by hand.
#include <cmath>

#include "tests/real_cars/workbench.hpp"

namespace pitwall::test {
namespace {

constexpr std::array tire_names{"front-left-tire", "front-right-tire", "rear-left-tire",
                                "rear-right-tire"};
constexpr double tire_radius = 0.013;
constexpr double free_rad_s = 12300 * pi / 30;

/// The stock car on a steady 3 V, with no air, no rolling resistance and no heating, and with tires
/// that do not spin.
CarSpec bare_car(const std::string& choices = "") {
  CarSpec car = chosen(choices);
  part(car, "cells").cells.reset();
  part(car, "shell").aero.reset();
  part(car, "motor").electric->heat_capacity_j_k = 1e6;
  for (const char* tire : tire_names) part(car, tire).material = {3, 0, 0, 1100};
  return car;
}

ElectricMotor& motor_of(CarSpec& car) { return *part(car, "motor").electric; }
CarReadings::Power power_of(const World& world) { return world.readings(0).power.value(); }

double free_speed(double ratio) { return free_rad_s / ratio * tire_radius; }
double stall_force(double ratio) { return 0.00353 * ratio * 0.9 / tire_radius; }
/// With four discs of 3 g, and the rotor through its gears.
double moving_mass(double ratio) {
  return bare_mass + 4 * 0.003 / 2 + 8e-8 * std::pow(ratio / tire_radius, 2);
}

}  // namespace

TEST_CASE("An electric motor runs free as its datasheet says, and gives no thrust in the air") {
  const World world = run(in_space(bare_car()), 90);
  CHECK(power_of(world).motor_rpm == within_percent(12300, 0.01));
  CHECK(power_of(world).current_a == within_percent(0.15, 0.1));
  for (const char* tire : tire_names) {
    CHECK(wheel_of(world, tire).speed_mps == within_percent(free_speed(3.5), 0.01));
  }
  CHECK(length(momentum(world)) < 1e-7);
}

TEST_CASE("An electric car goes nowhere on a floor with no friction") {
  CarSpec car = bare_car();
  for (const char* tire : tire_names) part(car, tire).material.friction = 0;
  WorldSpec spec = on_plastic(car);
  spec.ground->friction = 0;
  const World world = run(spec, 60);
  CHECK(wheel_of(world, tire_names[0]).speed_mps > 4.7);
  CHECK(std::abs(speed_of(world)) < 1e-4);
}

TEST_CASE("On a hill an electric car settles on its motor's torque curve, through its gears") {
  const double ratio = GENERATE(3.5, 5.0);
  const double pull = GENERATE(1.0, 3.0);
  CarSpec car = bare_car();
  motor_of(car).gear_ratio = ratio;
  WorldSpec spec = on_plastic(car);
  spec.config.gravity.z = pull;
  const World world = run(spec, 6 * frames_per_second);
  const double share = bare_mass * pull / stall_force(ratio);
  CHECK(speed_of(world) == within_percent(free_speed(ratio) * (1 - share), 0.3));
  CHECK(power_of(world).current_a == within_percent(0.15 + (2.1 - 0.15) * share, 0.3));
}

TEST_CASE("From standing an electric car gains speed with the time constant of all that it turns") {
  const std::string choices = GENERATE("", R"("one_way": "both")", R"("suspension": "both")");
  CAPTURE(choices);
  const double axles = choices.starts_with(R"("susp)") ? 0.008 : 0;
  const double time_constant = (moving_mass(3.5) + axles) * free_speed(3.5) / stall_force(3.5);
  CHECK(speed_of(run(on_plastic(bare_car(choices)), 30)) ==
        within_percent(free_speed(3.5) * (1 - std::exp(-0.5 / time_constant)), 0.5));
}

TEST_CASE("The drive shaft sends all the torque to the one axle that grips") {
  CarSpec car = bare_car();
  for (const char* tire : {tire_names[0], tire_names[1]}) part(car, tire).material.friction = 0;
  WorldSpec spec = on_plastic(car);
  spec.ground->friction = 0;
  const World world = run(spec, 30);
  const double time_constant = moving_mass(3.5) * free_speed(3.5) / stall_force(3.5);
  const double speed = free_speed(3.5) * (1 - std::exp(-0.5 / time_constant));
  CHECK(speed_of(world) == within_percent(speed, 0.5));
  CHECK(wheel_of(world, tire_names[0]).speed_mps == within_percent(speed, 0.5));
}

TEST_CASE("Tires of two sizes on one shaft scrub, unless the smaller are off it") {
  CarSpec car = bare_car();
  motor_of(car).free_current_a = 0;
  const bool solid = GENERATE(true, false);
  for (const char* name : {tire_names[0], tire_names[1]}) {
    PartSpec& tire = part(car, name);
    tire.shapes = {cylinder(0.012, 0.009)};
    tire.chassis_mount->position.y = -0.001;
    tire.material.friction = 0.2;
    tire.drive = solid ? TireDrive::solid : TireDrive::free;
  }
  WorldSpec spec = on_plastic(car, 4);
  spec.cars[0].motor = false;
  World world = run(spec, 30);
  const double before = speed_of(world);
  run(world, 60);
  // The front tires slide, with a friction of 0.3, at a thirteenth of the speed.
  const double front_load =
      bare_mass * gravity * (0.04 - measure_car(car)->centre_of_mass.z) / 0.08;
  const double slowing = solid ? 0.3 * front_load / 13 / moving_mass(3.5) : 0;
  CHECK(before - speed_of(world) == Approx(slowing).margin(0.003));
}

TEST_CASE("A car that outruns its motor is braked by it, unless its wheels are one-way") {
  const World one_way = run(on_plastic(bare_car(R"("one_way": "both")"), 8), 30);
  CHECK(speed_of(one_way) == within_percent(8, 0.01));
  CHECK(power_of(one_way).motor_rpm == within_percent(12300, 0.1));

  // As a generator it gives the back EMF of 2.163 mV s, and the gears' loss counts against the car.
  const double per_speed = 3.5 / tire_radius;
  const double constant = 3 * (1 - 0.15 / 2.1) / free_rad_s * per_speed;
  const double damping = constant * constant / (3 / 2.1) / 0.9;
  const double rest = 3 / constant - stall_force(3.5) * 0.15 / 1.95 / damping;
  const World solid = run(on_plastic(bare_car(), 8), 30);
  CHECK(speed_of(solid) ==
        within_percent(rest + (8 - rest) * std::exp(-0.5 * damping / moving_mass(3.5)), 0.3));
  CHECK(power_of(solid).current_a < 0);
}

TEST_CASE("Cells sag under load, drain, and at last leave the motor dead") {
  CarSpec car = bare_car();
  motor_of(car).rotor_inertia = 0.01;
  part(car, "cells").cells = Cells{3, 2, 1, 0.5};
  World world = run(in_space(car), 1);
  const double ohms = 3 / 2.1 + 0.5;
  CHECK(power_of(world).current_a == within_percent(3 / ohms, 0.1));
  CHECK(power_of(world).volts == within_percent(3 - 0.5 * 3 / ohms, 0.5));

  // Into a stalled motor, 3.6 C over a fall of 1 V drain as a capacitor of 3.6 F does.
  run(world, 59);
  CHECK(power_of(world).charge_left == within_percent(3 * std::exp(-1 / (3.6 * ohms)) - 2, 0.2));
  const int flat = static_cast<int>(3.6 * ohms * std::log(1.5) * frames_per_second);
  run(world, flat - 60 - 2);
  CHECK(power_of(world).current_a == within_percent(2 / ohms, 1));
  run(world, 5);
  CHECK(power_of(world).current_a == 0);
  CHECK(power_of(world).charge_left == 0);
}

TEST_CASE("A stalled motor warms by its current, and draws less as it does") {
  CarSpec car = bare_car();
  motor_of(car).rotor_inertia = 0.01;
  motor_of(car).heat_capacity_j_k = 0.5;
  const double cooling = motor_of(car).cooling_w_k = GENERATE(0.0, 1.0);
  const World world = run(in_space(car), 5 * frames_per_second);
  // It takes 6.3 W over (1 + a t), where t is the warming. Each case is a quadratic in t.
  constexpr double a = 0.00393;
  const double warming = cooling == 0 ? (std::sqrt(1 + 2 * a * 6.3 * 5 / 0.5) - 1) / a
                                      : (std::sqrt(1 + 4 * a * 6.3 / cooling) - 1) / (2 * a);
  CHECK(power_of(world).temperature_c - 20 == within_percent(warming, 0.5));
  CHECK(power_of(world).current_a == within_percent(2.1 / (1 + a * warming), 0.5));
}

TEST_CASE("A broken motor or battery gives no current, and a broken tire leaves the shaft") {
  WorldSpec spec = in_space(chosen(""));
  spec.cars[0].broken = {GENERATE("motor", "cells")};
  CHECK(power_of(run(spec, 10)).motor_rpm == 0);
  spec.cars[0].broken = {tire_names[0]};
  const World world = run(spec, 30);
  CHECK(std::abs(wheel_of(world, tire_names[0]).speed_mps) < 0.1);
  CHECK(wheel_of(world, tire_names[1]).speed_mps > 4);
}

TEST_CASE("Air slows a car by the square of its speed") {
  CarSpec car = bare_car(R"("one_way": "both")");
  part(car, "shell").aero = Aero{0.004, 0};
  WorldSpec spec = on_plastic(car, 10);
  spec.cars[0].motor = false;
  const double per_metre = 1.2 / 2 * 0.004 / (bare_mass + 4 * 0.003 / 2);
  CHECK(speed_of(run(spec, 120)) == within_percent(10 / (1 + per_metre * 10 * 2), 0.1));
}

TEST_CASE("A wing presses the tires down by the square of the speed") {
  CarSpec car = bare_car(R"("one_way": "both")");
  part(car, "shell").aero = Aero{0, 0.01};
  const World world = run(on_plastic(car, 10), 30);
  double load = 0;
  for (const char* tire : tire_names) load += wheel_of(world, tire).load_n;
  CHECK(load == within_percent(bare_mass * gravity + 1.2 / 2 * 0.01 * 10 * 10, 0.3));
  CHECK(speed_of(world) == within_percent(10, 0.1));
}

TEST_CASE("A tuned car runs straight at any heading", "[figure]") {
  Worst yaw;
  for (const double heading : {0.0, 37.0, 90.0, 200.0}) {
    WorldSpec spec = on_plastic(kit());
    spec.cars[0].pose.rotation = heading_deg(heading);
    yaw.add(yaw_deg(run(spec, 20 * frames_per_second).car(0), heading));
  }
  figure("Kit: largest yaw after 20 s flat out, deg", yaw, 0.05);
}

}  // namespace pitwall::test
