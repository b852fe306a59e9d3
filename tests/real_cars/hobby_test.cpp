// The hobby's published runs and its lessons, with the catalogue's parts on the courses' plastic.
#include <cmath>

#include <fmt/core.h>

#include "tests/real_cars/workbench.hpp"

namespace pitwall::test {
namespace {

const std::string bearing_rear =
    R"("rear_rollers": {"kind": "bearing-19", "heights": [0.012, 0.032]})";

/// On the rollers, tires and cells of `kit`.
CarSpec tuned(const std::string& more, double thrust_deg = 5) {
  return chosen(fmt::format(
      R"("cells": "nimh", "tires": "hard", {}, {}, "front_rollers":
         {{"kind": "bearing-13", "heights": [0.012, 0.024], "thrust_deg": {}}})",
      more, bearing_rear, thrust_deg));
}

const std::string kit_dampers = R"("mass_dampers": {"front": 0.0034, "rear": 0.0047})";

TrackSpec circuit() { return required(load_track("circuit")); }

TrackSpec one_lane(const std::string& pieces, bool closed = false) {
  return required(
      track_from(fmt::format(R"({{"lanes": 1, "closed": {}, "pieces": [{}]}})", closed, pieces)));
}

std::string straights(int count) {
  return fmt::format(R"({{"type": "straight", "count": {}}})", count);
}

/// Infinite if the car leaves the course.
double clean_time(const TrackSpec& track, const CarSpec& car, std::uint32_t laps = 1) {
  const Drive drive(race_of(track, {car}, laps), 1);
  return drive.finished() && drive.mishaps.empty() ? drive.result.time_s.value() : INFINITY;
}

/// Whether the car leaves `circuit`, and first rises over the fences in the changer's straight.
bool fails_at_the_changer(const CarSpec& car) {
  const Drive drive(race_of(circuit(), {car}), 1);
  const auto flying = std::ranges::find_if(drive.path, [](Vec3 at) { return at.y > 0.12; });
  return !drive.mishaps.empty() && flying != drive.path.end() && flying->x < -0.8;
}

void published(const std::string& name, double measured, double expected) {
  figure(fmt::format("{}: {:.3f} against {}, % off", name, measured, expected),
         100 * std::abs(measured / expected - 1), 15);
}

struct Racing {
  std::vector<double> times;
  std::vector<std::uint64_t> work;  ///< Of each frame, in rising order.
  StepCounters totals;

  explicit Racing(Race race) {
    while (!race.over()) {
      race.step({});
      if (!race.started()) continue;
      work.push_back(race.world().counters().work);
      totals += race.world().counters();
    }
    std::ranges::sort(work);
    for (const Standing& standing : race.standings()) {
      times.push_back(standing.time_s.value_or(INFINITY));
    }
  }
};

/// With a motor that runs free at the speed at which its simple one stopped.
CarSpec geared(CarSpec car) {
  CarSpec donor = chosen(R"("motor": "torque")");
  PartSpec& motor = part(car, "motor");
  motor.electric = part(donor, "motor").electric;
  motor.electric->gear_ratio =
      motor.electric->free_rpm * pi / 30 * 0.013 / motor.surface_top_speed_mps;
  motor.drive_impulse_ns = motor.surface_top_speed_mps = 0;
  return car;
}

}  // namespace

TEST_CASE("The published runs come out within 15 per cent", "[figure]") {
  published("A stock kit round the circuit, s", clean_time(circuit(), chosen(R"("tires": "hard")")),
            5.30);

  const std::string half =
      straights(2) + R"(, {"type": "corner", "turn": "left", "radius": 0.66, "count": 4})";
  const TrackSpec outer_lane = one_lane(half + ", " + half, true);
  const CarSpec hyper = tuned(R"("motor": "hyper", )" + kit_dampers);
  published("A flying lap with the hyper motor, s",
            clean_time(outer_lane, hyper, 4) - clean_time(outer_lane, hyper, 3), 1.0);

  // A rolling road is a level one with no wind.
  CarSpec rolling = tuned(R"("motor": "torque")");
  part(rolling, "shell").aero.reset();
  published("The torque motor on a rolling road, km/h",
            3.6 * speed_of(run(on_plastic(rolling), 5 * frames_per_second)), 23);
}

TEST_CASE("One car is quicker with the torque motor and fails at the changer with the hyper",
          "[figure]") {
  const auto with = [](const std::string& motor) {
    return chosen(R"("cells": "nimh", "gear_ratio": 4.2, "motor": ")" + motor + "\"");
  };
  const double stock = clean_time(circuit(), with("stock"));
  const double torque = clean_time(circuit(), with("torque"));
  REQUIRE(std::isfinite(stock));
  figure(fmt::format("The torque motor's {:.2f} s over the stock one's {:.2f} s", torque, stock),
         torque / stock, 0.95);
  CHECK(fails_at_the_changer(with("hyper")));
}

TEST_CASE("Three of kit finish the circuit within a hundredth of each other", "[figure]") {
  const Racing racing(race_of(circuit(), {kit(), kit(), kit()}));
  const auto [first, last] = std::ranges::minmax(racing.times);
  figure(fmt::format("Three of kit on the circuit, from {:.3f} s: spread, %", first),
         100 * (last / first - 1), 1);
  CHECK(racing.totals.coarse_bodies == 0);
  CHECK(racing.totals.halted_bodies == 0);
}

TEST_CASE("Three cars with slide dampers never halt on the circuit") {
  const CarSpec car =
      chosen(R"("motor": "torque", "gear_ratio": 4, "cells": "nimh", "tires": "hard",
      "front_rollers": {"kind": "bearing-13", "heights": [0.012, 0.024]},
      "rear_rollers": {"kind": "bearing-19", "heights": [0.012, 0.032]},
      "front_brake": {"sponge": "mild", "clearance": 0.002},
      "mass_dampers": {"front": 0.0034, "rear": 0.0047}, "slide_dampers": "both")");
  CHECK(Racing(race_of(circuit(), {car, car, car})).totals.halted_bodies == 0);
}

TEST_CASE("A faster motor flies off the slope, and a brake brings it back") {
  const TrackSpec slope =
      one_lane(straights(10) + R"(, "slope", )" + straights(3) +
               R"(, {"type": "corner", "turn": "left", "count": 4}, "straight")");
  const std::string rest = R"("gear_ratio": 4, )" + kit_dampers;
  const std::string brakes =
      R"(, "front_brake": {"clearance": 0.001}, "rear_brake": {"clearance": 0.001})";
  const double slower = clean_time(slope, tuned(R"("motor": "torque", )" + rest));
  CHECK(std::isfinite(slower));
  CHECK(std::isinf(clean_time(slope, tuned(R"("motor": "hyper", )" + rest))));
  CHECK(clean_time(slope, tuned(R"("motor": "hyper", )" + rest + brakes)) < slower);
}

TEST_CASE("Mass dampers calm a landing, which the same weights do not if they are fixed",
          "[figure]") {
  // The greatest height after the first touch, when the car runs off a step of 110 mm.
  const auto bounce_mm = [](const CarSpec& car) {
    WorldSpec spec = on_plastic(car, 4);
    spec.cars[0].motor = false;
    spec.cars[0].pose.position.y += 0.11;
    spec.bodies.push_back(fixed("step", box({1, 0.11, 2}, {{0, 0.055, 0}, {}}), material("abs")));
    World world = make_world(spec);
    double before = 0;
    double highest = 0;
    bool landed = false;
    run(world, 60, [&] {
      const BodyState chassis = world.car(0);
      landed = landed || (before < -1 && chassis.velocity.y > -1);
      before = chassis.velocity.y;
      const double rise = std::pow(std::max(before, 0.0), 2) / (2 * gravity);
      if (landed) highest = std::max(highest, chassis.pose.position.y + rise - 0.013);
    });
    REQUIRE(landed);
    return 1000 * highest;
  };
  CarSpec car = chosen(R"("mass_dampers": {"front": 0.0047, "rear": 0.0047})");
  const double damped = bounce_mm(car);
  for (PartSpec& each : car.parts) each.joint.reset();
  const double fixed_weights = bounce_mm(car);
  figure(fmt::format("A bounce of {:.1f} mm with dampers, over {:.1f} mm with them fixed", damped,
                     fixed_weights),
         damped / fixed_weights, 0.7);
}

TEST_CASE("More thrust holds the changer, and costs time", "[figure]") {
  const std::string rest = R"("motor": "torque", "gear_ratio": 4, )" + kit_dampers;
  CHECK(fails_at_the_changer(tuned(rest, 0)));
  const double little = clean_time(circuit(), tuned(rest, 3));
  const double much = clean_time(circuit(), tuned(rest, 8));
  REQUIRE(std::isfinite(much));
  figure(fmt::format("{:.3f} s at 3 deg of thrust, over {:.3f} s at 8", little, much),
         little / much, 0.99);
}

TEST_CASE("A taller gear wins long straights, and loses the start") {
  const CarSpec tall = chosen(R"("gear_ratio": 3.5)");
  const CarSpec low = chosen(R"("gear_ratio": 5)");
  const auto tall_over_low = [&](int count) {
    const TrackSpec track = one_lane(straights(count));
    const double tall_s = clean_time(track, tall);
    const double low_s = clean_time(track, low);
    REQUIRE(std::isfinite(tall_s + low_s));
    return tall_s / low_s;
  };
  CHECK(tall_over_low(2) > 1.03);
  CHECK(tall_over_low(40) < 0.9);
}

TEST_CASE("With solid axles a corner costs speed, and one-way wheels save some", "[figure]") {
  // In m/s, from the last frame before the corner to the first after it, entered at top speed.
  const auto loss = [](TireDrive drive) {
    SceneSpec scene = input_scene("corner-faster");
    CarSpec& car = scene.world.cars[0].car;
    car = with_tires([&](PartSpec& tire) { tire.drive = drive; }, geared(car));
    scene.world.cars[0].velocity = {0, 0, -6};
    Lab lab = required(Lab::create(scene));
    const auto speed_once = [&](bool in_corner) {
      while ((lab.world().car(0).pose.position.z < -1.4) != in_corner) {
        REQUIRE(lab.frame() < scene.frames);
        lab.step();
      }
      return length(lab.world().car(0).velocity);
    };
    const double entry = speed_once(true);
    return entry - speed_once(false);
  };
  const double solid = loss(TireDrive::solid);
  const double one_way = loss(TireDrive::one_way);
  CHECK(solid > 0.1);
  CHECK(one_way < solid);
  figure(fmt::format("A corner's {:.2f} m/s with one-way wheels, over {:.2f} with solid axles",
                     one_way, solid),
         one_way / solid, 1);
}

TEST_CASE("Pushing a slow car that has a geared motor costs dearly", "[figure]") {
  const TrackSpec oval = input_track("real-oval");
  const CarSpec fast = geared(real_car());
  const CarSpec slow = geared(required(load_car(input_path("real-4mps.car.json"))));
  const double alone = clean_time(oval, fast, 5);
  const double behind = std::ranges::max(
      Racing(
          required(Race::create({.track = oval, .cars = {fast, slow}, .laps = 5, .grid = {1, 0}})))
          .times);
  REQUIRE(std::isfinite(behind));
  figure(fmt::format("{:.2f} s alone, over {:.2f} s behind a slow car", alone, behind),
         alone / behind, 0.85);
}

TEST_CASE("Three of kit on a club's layout take at most twice the work of the pack", "[figure]") {
  const SceneSpec pack = required(load_scene("pack"));
  std::vector<std::uint64_t> usual;
  for (Lab lab = required(Lab::create(pack)); lab.frame() < pack.frames;) {
    lab.step();
    usual.push_back(lab.world().counters().work);
  }
  std::ranges::sort(usual);
  const Racing racing(race_of(required(load_track(PITWALL_SOURCE_DIR "/examples/club.layout.txt")),
                              {kit(), kit(), kit()}));
  figure("Three of kit on the club's layout: median work over the pack's",
         static_cast<double>(racing.work[racing.work.size() / 2]) /
             static_cast<double>(usual[usual.size() / 2]),
         2);
  CHECK(std::isfinite(std::ranges::max(racing.times)));
  CHECK(racing.totals.coarse_bodies == 0);
  CHECK(racing.totals.halted_bodies == 0);
}

TEST_CASE("Eight cars with all the tuning that a race allows stay within the bound on work",
          "[figure]") {
  const CarSpec car = chosen(R"("motor": "sprint", "one_way": "both", "suspension": "both",
      "slide_dampers": "both", "front_rollers": {"heights": [0.006, 0.02, 0.04]},
      "rear_rollers": {"heights": [0.006, 0.02, 0.04]},
      "mass_dampers": {"front": 0.001, "side": 0.02, "rear": 0.001})");
  SceneSpec scene{.frames = 180};
  scene.world.ground = material("abs");
  for (int i = 0; i < 8; ++i) {
    const Quat heading = heading_deg(45.0 * i + 3);
    scene.world.cars.push_back(
        {"car" + std::to_string(i),
         car,
         {rotate(heading_deg(45.0 * i), {0, 0.013, 0.5 + 0.02 * i}), heading},
         rotate(heading, {0, 0, -4})});
    scene.world.bodies.push_back(
        fixed("wall" + std::to_string(i),
              box({0.8, 0.4, 0.1}, Pose{{}, heading} * Pose{{0, 0.2, 0.85}, {}})));
  }
  Worst work;
  double lowest = 1;
  Lab lab = required(Lab::create(scene));
  while (lab.frame() < scene.frames) {
    lab.step();
    for (const BodyState& body : lab.world().bodies())
      lowest = std::min(lowest, body.centre_of_mass.y);
    work.add(static_cast<double>(lab.world().counters().work));
  }
  figure("Eight fully tuned cars that crash in a pen: the most work in a frame", work, 64'000);
  CHECK(lowest > 0);
}

}  // namespace pitwall::test
