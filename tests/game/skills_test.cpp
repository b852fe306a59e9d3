#include <catch2/catch.hpp>

#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

Race solo_at_speed(const CarSpec& spec) {
  Race race = sure(Race::create({.track = straight(60, 3), .cars = {spec}}));
  step_to(race, 240);
  return race;
}

std::string_view effect_of(Race& race, Skill skill, Action action = Action::press) {
  race.step(std::array{Input{0, action, skill}});
  return effect_name(race.effects()[0]);
}

BodyState after_using(Skill skill, SceneSpec scene, std::uint32_t from, std::uint32_t to) {
  scene.inputs.push_back({0, skill, from});
  BodyState state = played(scene, to).world().car(0);
  state.name = {};
  return state;
}

TEST_CASE("The brake takes half a g from a car for a third of a second") {
  const SceneSpec scene = yard(car("control"));
  const double cruising = length(played(scene, 120).world().car(0).velocity);
  const double braked = length(after_using(Skill::brake, scene, 120, 140).velocity);
  // The tires' own inertia takes some of the torque.
  CHECK(cruising - braked == Approx(0.5 * 9.81 / 3).epsilon(0.08));
  CHECK(length(after_using(Skill::brake, scene, 120, 200).velocity) == Approx(cruising));
}

TEST_CASE("The brake never drives a car backwards") {
  SceneSpec scene = yard(car("control"), false);
  scene.world.cars[0].velocity = {0, 0, -0.3};
  CHECK(length(after_using(Skill::brake, scene, 0, 19).velocity) < 1e-4);
}

TEST_CASE("A swerve turns each car its way, and left mirrors right") {
  const SceneSpec scene = yard(car(GENERATE("heavy", "control", "speed")));
  const BodyState left = after_using(Skill::swerve_left, scene, 120, 150);
  const BodyState right = after_using(Skill::swerve_right, scene, 120, 150);
  CHECK(left.pose.position.x < -0.05);
  CHECK(right.pose.position.x == Approx(-left.pose.position.x).epsilon(0.02));
  CHECK(length(left.velocity) > 0.85 * length(played(scene, 120).world().car(0).velocity));
}

TEST_CASE("Boost, brake and swerve do not push a car whose tires touch nothing") {
  SceneSpec scene = yard(car("control"));
  scene.world.ground.reset();
  scene.world.config.gravity = {};
  const Skill skill = GENERATE(Skill::boost, Skill::brake, Skill::swerve_left);
  CHECK(length(after_using(skill, scene, 0, 30).centre_of_mass -
               played(scene, 0).world().car(0).centre_of_mass) < 0.005);
}

TEST_CASE("A jump rises as high as its speed gives, and a slam cuts it short") {
  SceneSpec scene = yard(car("speed"), false);
  CHECK(after_using(Skill::jump, scene, 10, 17).pose.position.y - 0.016 ==
        Approx(1.1 * 1.1 / (2 * 9.81)).epsilon(0.02));
  scene.inputs.push_back({0, Skill::jump, 10});
  CHECK(after_using(Skill::slam, scene, 13, 14).velocity.y ==
        Approx(1.1 - 1 - 9.81 * 4 / 60).margin(0.01));
}

TEST_CASE("A jump does not drive a car that is built nose down") {
  CarSpec raked = car("control");
  for (const char* tire : {"tire-rl", "tire-rr"})
    part(raked, tire).chassis_mount->position.y = -0.01;
  SceneSpec scene = yard(raked);
  scene.world.cars[0].pose.position.y += 0.01;
  const Vec3 velocity = after_using(Skill::jump, scene, 120, 121).velocity;
  CHECK(velocity.y > 0.9);
  CHECK(velocity.z == Approx(played(scene, 121).world().car(0).velocity.z).margin(0.01));
}

TEST_CASE("Stabilize levels a car in the air, and leaves its heading and its path") {
  SceneSpec scene = yard(car("heavy"), false);
  scene.world.ground.reset();
  scene.world.cars[0].pose.rotation = rotation_by({0, 0, GENERATE(1.0, -2.5)});
  const BodyState level = after_using(Skill::stabilize, scene, 0, 45);
  CHECK(rotate(level.pose.rotation, {0, 1, 0}).y > 0.999);
  CHECK(rotate(level.pose.rotation, {0, 0, 1}).z > 0.999);
  CHECK(std::abs(level.velocity.x) < 0.01);
}

TEST_CASE("Each press and each frame of a hold is paid for, until the battery is empty") {
  CarSpec spec = car("control");
  part(spec, "battery").charge = 140;
  Race race = solo_at_speed(spec);
  CHECK(effect_of(race, Skill::boost) == "acted");
  CHECK(race.skills(0).charge == 20);
  CHECK(effect_of(race, Skill::jump) == "battery_empty");
  CHECK(effect_of(race, Skill::stabilize) == "acted");
  step_to(race, race.frame() + 4);
  CHECK(race.skills(0).charge == 15);
  step_to(race, race.frame() + 16);
  CHECK(race.skills(0).charge == 0);
  CHECK(effect_of(race, Skill::stabilize, Action::release) == "not_held");
  CHECK(effect_of(race, Skill::stabilize) == "battery_empty");
}

TEST_CASE("An input that does nothing says why, and costs nothing") {
  CarSpec spec = car("control");
  part(spec, "chip").skills = skill_bit(Skill::boost) | skill_bit(Skill::stabilize);
  Race race = sure(Race::create({.track = straight(20), .cars = {spec}}));
  CHECK(effect_of(race, Skill::boost) == "race_not_started");
  step_to(race, 200);
  CHECK(effect_of(race, Skill::jump) == "no_such_skill");
  CHECK(effect_of(race, Skill{200}) == "no_such_skill");
  CHECK(effect_of(race, Skill::boost, Action::release) == "not_held");
  CHECK(race.skills(0).charge == 1000);
  CHECK(effect_of(race, Skill::boost) == "acted");
  CHECK(effect_of(race, Skill::boost) == "not_ready");
  CHECK(effect_of(race, Skill::stabilize) == "acted");
  CHECK(effect_of(race, Skill::stabilize) == "already_held");
  CHECK(effect_of(race, Skill::boost, Action::quit) == "acted");
  CHECK(effect_of(race, Skill::boost) == "not_racing");
  CHECK(race.skills(0).charge == 1000 - 120 - 2);
}

TEST_CASE("A car cannot jump from the air, or attack with a weapon that it lacks") {
  CarSpec spec = car("control");
  part(spec, "launcher").weapon = {};
  TrackSpec track = straight(20);
  RoutePoint edge = track.route[0];
  edge.position.z = -1;
  edge.gap = true;
  RoutePoint far_side = track.route[0];
  far_side.position.z = -5;
  track.route.insert(track.route.begin() + 1, {edge, far_side});
  Race race = sure(Race::create({.track = track, .cars = {spec}}));
  while (race.world().car(0).pose.position.z > -1.3 && race.frame() < 600) race.step({});
  CHECK(effect_of(race, Skill::jump) == "in_the_air");
  CHECK(effect_of(race, Skill::weapon) == "no_such_skill");
}

TEST_CASE("A press and a release in one frame give one frame of a hold, in either order") {
  std::array inputs{Input{0, Action::press, Skill::stabilize},
                    Input{0, Action::release, Skill::stabilize}};
  if (GENERATE(false, true)) std::ranges::reverse(inputs);
  Race race = solo_at_speed(car("control"));
  race.step(inputs);
  CHECK(std::ranges::count(race.effects(), Effect::acted) == 2);
  race.step({});
  CHECK(race.skills(0).charge == 999);
  CHECK(effect_of(race, Skill::stabilize) == "acted");
  race.step(inputs);
  CHECK(race.skills(0).held == skill_bit(Skill::stabilize));
}

}  // namespace
}  // namespace pitwall::garage
