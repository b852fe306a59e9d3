#include <cmath>

#include "pitwall/protocol/content.hpp"
#include "tests/real_cars/workbench.hpp"

namespace pitwall::test {
namespace {

/// In the car's frame, from where it is drawn.
Vec3 travel_of(const World& world, std::string_view name) {
  const std::size_t index = part_index(world.car_spec(0), name);
  return inverse(world.car(0).pose) * world.part_pose(0, index).position -
         world.car_spec(0).parts[index].chassis_mount->position;
}

WorldSpec parked(const CarSpec& car) {
  WorldSpec spec = on_plastic(car);
  spec.cars[0].motor = false;
  return spec;
}

/// The stock car, with one more part of 10 g that has these members too.
std::string with_part(const std::string& members, const std::string& type = "body") {
  return R"({"choices": {}, "parts": [{"name": "extra", "type": ")" + type +
         R"(", "mass": 0.01, "shapes": [{"cylinder": {"radius": 0.004, "width": 0.003}}],
         "chassis_mount": {"position": [0, 0.03, 0]}, )" +
         members + "}]}";
}

std::string race_refusal(const std::string& json) {
  const Result<CarSpec> car = car_from(json);
  const MaybeError error = car ? check_race_limits(*car) : car.error();
  return error ? error->message() : "accepted";
}

SceneSpec tuned_scene() {
  return required(load_scene(PITWALL_SOURCE_DIR "/examples/tuned.scene.json"));
}

}  // namespace

TEST_CASE("A jointed part sags on its spring or its soft stop by its weight times the compliance") {
  const std::string touches = GENERATE("true", "false");
  const std::string axis = GENERATE(
      R"({"min": -0.01, "max": 0.01, "drive": {"compliance": 0.02, "damping": 1}})",
      R"({"min": 0, "max": 0.01, "compliance": 0.02, "drive": {"compliance": 1e6, "damping": 1}})");
  CAPTURE(touches, axis);
  const CarSpec car = required(
      car_from(with_part(R"("joint": {"touches": )" + touches + R"(, "y": )" + axis + "}")));
  const World world = run(parked(car), 90);
  CHECK(travel_of(world, "extra").y == within_percent(-0.01 * gravity * 0.02, 0.5));
  double load = 0;
  for (const CarReadings::Wheel& wheel : world.readings(0).wheels) load += wheel.load_n;
  CHECK(load == within_percent((bare_mass + 0.01) * gravity, 0.1));
}

TEST_CASE("A weight swings against its car with their reduced mass, and momentum is kept") {
  CarSpec car = required(car_from(with_part(
      R"("joint": {"touches": false, "y": {"min": -0.02, "max": 0.02,
                   "drive": {"target": 0.005, "compliance": 1}}})")));
  part(car, "shell").aero.reset();
  part(car, "extra").chassis_mount->position.z = measure_car(chosen(""))->centre_of_mass.z;
  WorldSpec spec = in_space(car);
  spec.cars[0].motor = false;
  World world = make_world(spec);
  const double rate = std::sqrt(1 / 0.01 + 1 / bare_mass);
  for (int frame = 1; frame <= 40; ++frame) {
    world.step();
    CHECK(travel_of(world, "extra").y ==
          Approx(0.005 * (1 - std::cos(rate * frame * frame_time))).margin(1e-4));
    CHECK(length(momentum(world)) < 1e-8);
  }
}

TEST_CASE("Dry friction holds a weight that is lighter than it, and lets a heavier one down") {
  const double force = GENERATE(0.15, 0.05);
  const CarSpec car = required(
      car_from(with_part(R"("joint": {"touches": false, "y": {"min": -0.02, "max": 0, "drive":
                   {"velocity": 0, "max_force": )" +
                         std::to_string(force) + "}}}")));
  const double fall = std::max(gravity - force / 0.01, 0.0) * std::pow(4 * frame_time, 2) / 2;
  CHECK(travel_of(run(parked(car), 4), "extra").y == Approx(-fall).margin(3e-4));
}

TEST_CASE("A slide damper gives by the load on its roller") {
  WorldSpec spec = parked(chosen(R"("slide_dampers": "both")"));
  spec.ground->friction = 0;
  for (PartSpec& each : spec.cars[0].car.parts) each.material.friction = 0;
  spec.config.gravity.x = 10;
  spec.bodies.push_back(fixed("fence", box({0.02, 0.1, 1}, {{0.062, 0, 0}, {}}), {0, 0, 1, 1000}));
  const World world = run(spec, 60);
  const double front = wheel_of(world, "front-right-roller-1").load_n;
  CHECK(front + wheel_of(world, "rear-right-roller-1").load_n ==
        within_percent(bare_mass * 10, 0.5));
  CHECK(wheel_of(world, "front-left-roller-1").load_n == 0);
  // The stay and its rollers lean on the fence, and not on the spring.
  CHECK(travel_of(world, "front-stay").x == within_percent(-(front - 0.0052 * 10) * 0.0005, 1));
}

TEST_CASE("Suspension sinks by the load past its preload") {
  WorldSpec spec = parked(chosen(R"("suspension": "both")"));
  spec.config.gravity.y = -25;
  const World world = run(spec, 60);
  const double sprung = (bare_mass - 4 * 0.003) * 25;
  CHECK(travel_of(world, "front-axle").y + travel_of(world, "rear-axle").y ==
        within_percent(sprung * 0.0016 - 2 * 0.001, 1));
  CHECK(world.on_ground(0));
}

TEST_CASE("Teleport, freeze, push and scale cover every jointed part") {
  CarSpec car = chosen(R"("suspension": "both", "slide_dampers": "both",
                          "mass_dampers": {"side": 0.005})");
  World world = run(on_plastic(car), 20);
  const auto check_whole = [&](double scale, Vec3 velocity) {
    double mass = 0;
    for (const BodyState& body : world.bodies()) {
      CAPTURE(body.name);
      CHECK(length(body.centre_of_mass - world.car(0).pose.position) < 0.085 * scale);
      CHECK(length(body.velocity - velocity) < 1e-9);
      mass += body.mass;
    }
    CHECK(mass == Approx(measure_car(car)->mass));
  };
  world.teleport_car(0, {{5, 1, 5}, heading_deg(90)}, {-1, 0, 0});
  check_whole(1, {-1, 0, 0});
  world.push_car(0, {0, 2, 0});
  check_whole(1, {-1, 2, 0});
  world.freeze_car(0, true);
  run(world, 5);
  check_whole(1, {});
  REQUIRE(!world.scale_car(0, 0.5));
  check_whole(0.5, {});
  world.freeze_car(0, false);
  run(world, 90);
  CHECK(world.on_ground(0));
  CHECK(length(world.car(0).velocity) > 1);
}

TEST_CASE("Tuned cars give the same bits at every width, in any order, and after a restore") {
  const SceneSpec scene = tuned_scene();
  SceneSpec reordered = scene;
  for (CarPlacement& placement : reordered.world.cars) std::ranges::reverse(placement.car.parts);
  Lab best = required(Lab::create(scene));
  Lab scalar = required(Lab::create(scene, Simd::scalar));
  Lab other_order = required(Lab::create(reordered));
  while (best.frame() < scene.frames) {
    Lab fresh = required(Lab::create(scene));
    REQUIRE(!fresh.restore(best.snapshot()));
    for (int frame = 0; frame < 10; ++frame) {
      for (Lab* lab : {&best, &scalar, &other_order, &fresh}) lab->step();
    }
    for (const Lab* lab : {&scalar, &other_order, &fresh}) REQUIRE(lab->hash() == best.hash());
  }
  for (std::size_t car = 0; car < scene.world.cars.size(); ++car) {
    CHECK(best.world().car(car).pose.position.z < -3);
  }
}

TEST_CASE("A tuned car is the same car after baking, and another's snapshot is refused") {
  const SceneSpec scene = tuned_scene();
  const Snapshot snapshot = required(Lab::create(scene)).snapshot();
  SceneSpec baked = scene;
  for (CarPlacement& placement : baked.world.cars) {
    placement.car = required(unbake_car(bake_car(placement.car).bytes()));
  }
  CHECK(!required(Lab::create(baked)).restore(snapshot));

  using Change = void (*)(CarSpec&);
  for (const Change change : std::initializer_list<Change>{
           [](CarSpec& car) { part(car, "motor").electric->gear_ratio = 4; },
           [](CarSpec& car) { part(car, "cells").cells->capacity_mah = 900; },
           [](CarSpec& car) { part(car, "front-left-tire").drive = TireDrive::free; },
           [](CarSpec& car) { part(car, "wing").aero->downforce_area = 0; },
           [](CarSpec& car) { part(car, "tail-damper").joint->axes[1].max = 0.007; },
           [](CarSpec& car) { part(car, "wing").on = "front-stay"; }}) {
    SceneSpec changed = scene;
    change(changed.world.cars[1].car);
    CHECK(required(Lab::create(changed)).restore(snapshot));
  }
}

TEST_CASE("With its motor off a tuned car gains no energy in a crash") {
  Dice dice(7);
  for (int crash = 0; crash < 12; ++crash) {
    WorldSpec spec = parked(chosen(R"("one_way": "front", "slide_dampers": "front",
                                      "mass_dampers": {"side": 0.015, "rear": 0.003})"));
    spec.cars[0].pose = {{0, 0.15, 0}, dice.rotation()};
    spec.cars[0].velocity = dice.vector(3);
    World world = make_world(spec);
    // The bodies' energy leaves out the rotor's, which the tires may take from it.
    const auto energy = [&] {
      return total_energy(world) +
             8e-8 * std::pow(world.readings(0).power->motor_rpm * pi / 30, 2) / 2;
    };
    const double start = energy();
    run(world, 90, [&] { REQUIRE(energy() < start * 1.005); });
  }
}

TEST_CASE("thrust_deg stands a roller as the quaternion that people wrote by hand") {
  CarSpec car = required(car_from(with_part(R"("thrust_deg": 3)", "roller")));
  CarSpec by_hand = real_car();
  CHECK(angle_between_deg(part(car, "extra").chassis_mount->rotation,
                          part(by_hand, "roller-fl").chassis_mount->rotation) < 1e-3);
}

TEST_CASE("Every choice makes a car that races, within the hobby's size, with no warning") {
  const std::string choices = GENERATE(
      "", R"("motor": "sprint", "tire_diameter": 0.035, "shell": "winged", "tires": "soft")",
      R"("motor": "light", "tire_diameter": 0.022, "suspension": "both", "slide_dampers": "both")",
      R"("front_rollers": {"kind": "ringed-19", "heights": [0.006, 0.02, 0.04]},
         "rear_rollers": {"kind": "bearing-9", "heights": [0.004, 0.03, 0.05]},
         "front_brake": {"clearance": 0.001}, "rear_brake": {"clearance": 0.003},
         "mass_dampers": {"front": 0.02, "side": 0.001, "rear": 0.0088})");
  CAPTURE(choices);
  const CarSpec car = chosen(choices);
  CHECK(check_race_limits(car, Rules{}).value_or(Error{}).cause.empty());
  for (const Error& warning : car_warnings(car)) FAIL_CHECK(warning.message());
  const CarMeasures measures = *measure_car(car);
  const Vec3 size = measures.upper - measures.lower;
  CHECK((size.x <= 0.105 && size.y <= 0.07 && size.z <= 0.165 && measures.mass >= 0.09));
}

TEST_CASE("Tuning that cannot work, or cannot race, is refused by field and cause") {
  const std::string slide = R"("y": {"min": 0, "max": 0.005})";
  const auto [json, message] = GENERATE_COPY(table<std::string, std::string>({
      {R"({"choices": {"motor": "hiper"}})", "choices.motor: "},
      {R"({"choices": {"tire_diameter": 26}})", "must be from 0.022 to 0.035 m, not 26"},
      {R"({"choices": {"mass_dampers": {"side": 4.7}}})", "kg for each of the pair, not 4.7"},
      {R"({"choices": {"front_rollers": {"heights": [0.01, 0.011]}}})", "from the others"},
      {R"({"choices": {"motor": "sprint", "gear_ratio": 2}})", "speed in m/s with no load"},
      {with_part(R"("thrust_deg": 3)"), "only a part of type roller"},
      {with_part(R"("on": "nothing")"), "parts[extra].on: the car has no part named"},
      {with_part(R"("on": "shell")"), "has no joint"},
      {with_part(R"("joint": {)" + slide + "}", "roller"), R"(put it "on" a part)"},
      {with_part(R"("joint": {"touches": false, "twist": "free"})"), "slides on one of x, y and z"},
      {with_part(R"("joint": {"touches": false, "y": "free"})"), "joint.y: needs a min and a max"},
      {with_part(R"("joint": {"twist": "free"})"), "joint.twist: in a race"},
      {with_part(R"("joint": {"y": {"min": -0.05, "max": 0}})"), "joint.y.min: the travel"},
      {with_part(R"("joint": {"y": {"min": 0, "max": 0.01,
                                    "drive": {"velocity": 1, "max_force": 9}}})"),
       "drive.velocity: must be 0 in a race"},
      {with_part(R"("joint": {"y": {"min": 0, "max": 0.01,
                                    "drive": {"target": 1, "compliance": 0.01}}})"),
       "a spring may start with at most 0.02 J"},
      {with_part(R"("joint": {"y": {"drive": {"target": 1000, "compliance": 0.01}}})"),
       "joint.y.drive: starts with 5e+07 J"},
      {with_part(R"("aero": {"downforce_area": 0.1})"), "the sum of downforce_area"},
      {R"({"choices": {}, "parts": [{"name": "kite", "type": "body", "shapes": [],
           "chassis_mount": {"position": [0, 0, 5]}, "aero": {"drag_area": 0.001}}]})",
       "parts[kite].shapes: in a race, a part that has aero"},
      {R"({"choices": {}, "parts": [{"name": "motor", "type": "motor", "shapes": [],
           "electric": {"like": "stock", "stall_torque_nm": 3.53, "gear_ratio": 4}}]})",
       "electric.stall_torque_nm: would give more power than the motor draws"},
      {R"({"choices": {"one_way": "rear"}, "parts": [{"name": "motor", "type": "motor",
           "shapes": [], "drive_impulse_ns": 0.01, "surface_top_speed_mps": 3}]})",
       "drive: needs an electric motor"},
  }));
  CHECK_THAT(race_refusal(json), Catch::Contains(message));
}

TEST_CASE("A race takes twelve rollers and no more") {
  const std::string twelve = R"({"choices": {"front_rollers": {"heights": [0.01, 0.02, 0.03]},
                                             "rear_rollers": {"heights": [0.01, 0.02, 0.03]}})";
  CHECK(race_refusal(twelve + "}") == "accepted");
  CHECK_THAT(race_refusal(twelve + R"(, "parts": [{"name": "more", "type": "roller",
      "shapes": [{"cylinder": {"radius": 0.005, "width": 0.003}}], "thrust_deg": 0,
      "chassis_mount": {"position": [0, 0.04, 0]}}]})"),
             Catch::Contains("the number of rollers is 13, but a race allows at most 12"));
}

TEST_CASE("A race refuses jointed parts on a chassis of next to no mass") {
  CarSpec car = chosen(R"("mass_dampers": {"front": 0.02, "rear": 0.02})");
  for (PartSpec& each : car.parts) {
    if (!each.joint && each.type != PartType::tire && each.type != PartType::roller) {
      each.mass = 1e-4;
    }
  }
  CHECK_THAT(check_race_limits(car).value_or(Error{}).cause,
             Catch::Contains("the chassis and the parts fixed to it"));
}

TEST_CASE("A motor that is built to overheat gains a tenth of its rated speed at most") {
  CarSpec car = chosen(R"("motor": "torque", "gear_ratio": 4)");
  part(car, "motor").electric->heat_capacity_j_k = 0.1;
  part(car, "motor").electric->cooling_w_k = 0;
  const World world = run(in_space(car), 10 * frames_per_second);
  REQUIRE(world.readings(0).power->temperature_c > 120);
  CHECK(wheel_of(world, "front-left-tire").speed_mps < 1.1 * rate_motor(car).surface_top_speed_mps);
}

TEST_CASE("Physics 1 refuses a tuned car, and does not run it without its tuning") {
  SceneSpec scene{.frames = 1, .world = on_plastic(kit())};
  scene.world.config.physics_version = 1;
  const Result<Lab> lab = Lab::create(scene);
  REQUIRE(!lab);
  CHECK(lab.error().field == "cars[a].car.parts[shell].aero");
}

TEST_CASE("A class holds an electric motor to its limit on speed") {
  Rules rules;
  rules.car_class = {.enabled = true, .max_top_speed_mps = 6};
  CHECK(!check_race_limits(chosen(""), rules));
  CHECK(check_race_limits(chosen(R"("motor": "hyper")"), rules).value().field ==
        "parts[motor].electric");
}

}  // namespace pitwall::test
