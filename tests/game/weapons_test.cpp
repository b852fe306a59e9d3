#include <catch2/catch.hpp>

#include "pitwall/protocol/content.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

using Kind = RaceEvent::Kind;

SceneSpec attacking_in_space(const std::string& name) {
  SceneSpec scene = yard(car(name), false);
  scene.world.ground.reset();
  scene.world.config.gravity = {};
  scene.inputs.push_back({0, Skill::weapon, 0});
  return scene;
}

Vec3 momentum_of(const World& world) {
  Vec3 sum;
  for (const BodyState& state : world.bodies()) sum += state.velocity * state.mass;
  return sum;
}

constexpr std::size_t control_bodies = 11;  // With no dart in flight.

double ram_reach(const World& world) {
  constexpr double at_rest_z = -0.087;
  return at_rest_z - (inverse(world.car(0).pose) * body(world, "a/ram").pose.position).z;
}

/// Seat 1 comes up behind a slow seat 0 on a road with no room to pass, and holds its weapon.
Race chase(const std::string& attacker, CarSpec victim) {
  part(victim, "motor").surface_top_speed_mps = 1;
  Race race = race_in_seat_order({.track = straight(12, 0.12), .cars = {victim, car(attacker)}});
  step_to(race, 180);
  race.step(std::array{Input{1, Action::press, Skill::weapon}});
  return race;
}

std::vector<RaceEvent> events_until(Race& race, std::uint32_t frame) {
  std::vector<RaceEvent> events;
  while (race.frame() < frame && !race.over()) {
    events.insert(events.end(), race.events().begin(), race.events().end());
    race.step({});
  }
  return events;
}

TEST_CASE("The built-in cars weigh what the manual says, with their weapons") {
  const auto [name, mass] =
      GENERATE(table<std::string, double>({{"heavy", 0.34}, {"control", 0.26}, {"speed", 0.215}}));
  const auto mass_after = [scene = attacking_in_space(name)](std::uint32_t frames) {
    const Lab lab = played(scene, frames);
    double sum = 0;
    for (const BodyState& state : lab.world().bodies()) sum += state.mass;
    return sum;
  };
  CHECK(mass_after(0) == Approx(mass));
  if (name == "speed") CHECK(mass_after(3) == Approx(mass));  // With the ram out.
}

TEST_CASE("A built-in car is the same after baking") {
  const std::string name = GENERATE("heavy", "control", "speed");
  CHECK(bake_car(sure(unbake_car(bake_car(car(name)).bytes()))).ref() == bake_car(car(name)).ref());
}

TEST_CASE("A blade spins up to its top speed while it is held, and then stops") {
  SceneSpec scene = yard(car("heavy"), false);
  scene.inputs.push_back({0, Skill::weapon, 5, 60});
  Lab lab = played(scene, 60);
  CHECK(body(lab.world(), "a/blade").spin.x == Approx(180).epsilon(0.001));
  step_to(lab, 120);
  CHECK(std::abs(body(lab.world(), "a/blade").spin.x) < 0.01);
}

TEST_CASE("A ram slides out by its stroke and comes home, and makes no momentum") {
  Lab lab = played(attacking_in_space("speed"), 4);
  CHECK(ram_reach(lab.world()) == Approx(0.04).margin(1e-5));
  CHECK(length(momentum_of(lab.world())) < 1e-5);
  step_to(lab, 20);
  CHECK(ram_reach(lab.world()) == Approx(0).margin(1e-12));
  CHECK(length(momentum_of(lab.world())) < 1e-5);
  step_to(lab, 34);
  CHECK(ram_reach(lab.world()) == Approx(0.04).margin(1e-5));
}

TEST_CASE("A dart is a body in flight, its recoil matches, and three fly at most") {
  Lab lab = played(attacking_in_space("control"), 1);
  CHECK(length(body(lab.world(), "a/launcher/dart0").velocity) == Approx(20));
  CHECK(length(momentum_of(lab.world())) < 1e-6);
  const auto darts = [&] { return lab.world().bodies().size() - control_bodies; };
  std::size_t most = 0;
  while (lab.frame() < 100) {
    lab.step();
    most = std::max(most, darts());
  }
  CHECK(most == 3);
}

TEST_CASE("Teleport, freeze and scale take a car's ram and darts with it") {
  const std::string name = GENERATE("speed", "control");
  WorldSpec spec = attacking_in_space(name).world;
  const bool tethered = GENERATE(false, true);
  if (tethered) {
    spec.joints.push_back({.name = "tether", .a = "world", .b = "a/chassis"});
    for (AxisSpec& axis : spec.joints[0].axes) axis.locked = false;
  }
  World world = sure(World::create(spec));
  world.set_controls(0, {.weapon = true});
  for (int i = 0; i < 3; ++i) world.step();
  world.set_controls(0, {});
  double reach = 0.11;
  SECTION("teleport") { world.teleport_car(0, {{5, 6, 7}, rotation_by({1, 2, 0})}); }
  SECTION("freeze") { world.freeze_car(0, true); }
  SECTION("scale") {
    REQUIRE_FALSE(world.scale_car(0, 0.5));
    reach /= 2;
  }
  world.step();
  for (const BodyState& state : world.bodies()) {
    CHECK(length(state.pose.position - world.car(0).pose.position) < reach);
  }
}

TEST_CASE("Each weapon damages the car that it hits, and its owner gets the credit") {
  const std::string attacker = GENERATE("heavy", "control", "speed");
  CAPTURE(attacker);
  const CarSpec victim = car("control");
  Race race = chase(attacker, victim);
  double dealt = 0;
  for (const RaceEvent& event : events_until(race, 360)) {
    if (event.kind != Kind::hit || event.seat != 0) continue;
    CHECK(event.by == 1);
    dealt += event.damage_j;
  }
  CHECK(dealt > 0.5);
  CHECK(race.world().damage(0, part_index(victim, "shell")) > 0.5);
  const std::vector<Standing> standings = race.standings();
  CHECK(std::ranges::find(standings, 1, &Standing::seat)->damage_dealt_j >= Approx(dealt));
}

TEST_CASE("What a broken shell cannot take breaks the chassis, which puts the car out") {
  CarSpec victim = car("control");
  part(victim, "shell").toughness_j = 1;
  part(victim, "chassis").toughness_j = 1;
  Race race = chase("control", victim);
  std::vector<RaceEvent> events = events_until(race, 400);
  std::erase_if(events, [](const RaceEvent& event) { return event.kind == Kind::hit; });
  const auto index = [&](const char* name) {
    return static_cast<std::uint8_t>(part_index(victim, name));
  };
  CHECK(events == std::vector<RaceEvent>{{0, Kind::broke, 1, index("shell")},
                                         {0, Kind::broke, 1, index("chassis")},
                                         {0, Kind::disabled, 1}});
  step_to(race, UINT32_MAX);
  CHECK(race.standings()[1].status == RacerStatus::disabled);
  CHECK(race.standings()[1].points == 0);
}

TEST_CASE("A broken chip refuses every skill") {
  CarSpec victim = car("control");
  part(victim, "chip").chassis_mount = Pose{{0, 0.01, 0.115}};
  part(victim, "chip").shapes = {{{}, Box{{0.08, 0.03, 0.004}}}};
  part(victim, "chip").toughness_j = 0.1;
  Race race = chase("control", victim);
  step_to(race, 220);
  race.step(std::array{Input{0}});
  CHECK(effect_name(race.effects()[0]) == "part_broken");
}

TEST_CASE("A hard landing breaks weak tires, which then give no drive, and a soft one does not") {
  CarSpec spec = car("control");
  for (PartSpec& each : spec.parts) each.toughness_j = each.type == PartType::tire ? 0.1 : 20;
  SceneSpec scene = yard(spec, true);
  const bool hard = GENERATE(false, true);
  scene.world.cars[0].velocity.y = hard ? -7 : -2;
  const Lab lab = played(scene, 150);
  CHECK(lab.world().is_broken(0, part_index(spec, "tire-fl")) == hard);
  CHECK((length(lab.world().car(0).velocity) < 0.1) == hard);
}

TEST_CASE("A fight restored on any frame goes on with the same bits") {
  const std::string attacker = GENERATE("heavy", "control", "speed");
  Race unbroken = chase(attacker, car("speed"));
  Race restored = chase(attacker, car("speed"));
  while (unbroken.frame() < 280) {
    REQUIRE_FALSE(restored.restore(unbroken.snapshot()));
    unbroken.step({});
    restored.step({});
    REQUIRE(restored.hash() == unbroken.hash());
    // So that the next restore finds the weapon in another state.
    for (int i = 0; i < 7; ++i) restored.step({});
  }
}

TEST_CASE("A snapshot of 8 cars that all have their darts in the air is within 32 KB") {
  CarSpec spec = car("control");
  part(spec, "launcher").chassis_mount = Pose{{0, 0.03, 0}, rotation_by({1, 0, 0})};
  Race race = sure(Race::create({.track = sure(load_track("oval")), .cars = std::vector(8, spec)}));
  step_to(race, 300);
  std::array<Input, 8> inputs;
  for (std::uint8_t seat = 0; seat < 8; ++seat)
    inputs.at(seat) = {seat, Action::press, Skill::weapon};
  race.step(inputs);
  step_to(race, 335);
  CHECK(race.world().bodies().size() == inputs.size() * (control_bodies + 3));
  const std::size_t size = encode_snapshot(race.snapshot()).size();
  std::printf("figure: a snapshot of 8 cars and 24 darts takes %zu bytes\n", size);
  CHECK(size <= 32'000);
}

}  // namespace
}  // namespace pitwall::garage
