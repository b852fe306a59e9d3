// Heat, slipstream, equal distances and the class: what keeps the draw from deciding a race.
#include <catch2/catch.hpp>

#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

/// Under `open`. Seat n is in slot n, and the light is green at once.
RaceSetup open_contest(std::uint8_t seats, double length, double width = 0.8) {
  RaceSetup setup{.track = straight(length, width),
                  .cars = std::vector(seats, car("control")),
                  .rules = sure(load_rules("open"))};
  setup.rules.grid.countdown_frames = 0;
  return in_seat_order(setup);
}

double speed_in_slot(const Race& race, std::size_t slot) {
  return length(race.world().car(slot).velocity);
}

TEST_CASE("A boost heats the motor, and one too many stalls it until it has cooled") {
  Race race = sure(Race::create(open_contest(1, 80, 3)));
  const HeatRules heat = race.rules().skills.heat;
  const std::array boost{Input{}};
  race.step(boost);
  step_to(race, 60);
  CHECK(race.skills(0).heat == Approx(heat.per_boost - heat.cooling_per_s));
  while (!race.skills(0).overheated && race.frame() < 300) race.step(boost);
  REQUIRE(race.skills(0).overheated);
  const double flat_out = speed_in_slot(race, 0);
  const Snapshot stalling = race.snapshot();
  step_to(race, race.frame() + heat.stall_frames);
  CHECK(speed_in_slot(race, 0) < flat_out - 1);

  Race restored = sure(Race::create(open_contest(1, 80, 3)));
  REQUIRE_FALSE(restored.restore(stalling));
  step_to(restored, race.frame());
  CHECK(restored.hash() == race.hash());

  while (!race.can_use(0, Skill::boost) && !race.over()) race.step({});
  CHECK(race.skills(0).heat == Approx(heat.recovered).margin(0.002));
  CHECK_FALSE(race.skills(0).overheated);
}

TEST_CASE("A swerve heats the motor, and ends when it overheats") {
  Race race = sure(Race::create(open_contest(1, 80)));
  const HeatRules heat = race.rules().skills.heat;
  const std::array swerve{Input{0, Action::press, Skill::swerve_left}};
  step_to(race, 60);
  race.step(swerve);
  step_to(race, 120);
  CHECK(race.skills(0).heat == Approx(heat.per_swerve_s - heat.cooling_per_s));
  while (race.skills(0).held != 0) race.step({});
  CHECK(race.skills(0).overheated);
  race.step(swerve);
  CHECK(race.effects()[0] == Effect::not_ready);
}

TEST_CASE("No skill but boost is a second motor, however it is held or repeated") {
  RaceSetup setup{.track = sure(load_track("oval")),
                  .cars = {car("speed")},
                  .rules = sure(load_rules("battle"))};
  setup.track.zones.clear();
  const double idle = time_idle(setup);
  for (std::size_t skill = 1; skill < skill_names.size(); ++skill) {
    CAPTURE(skill_names[skill]);
    CHECK(time_pressing(setup, static_cast<Skill>(skill)) > 0.99 * idle);
  }
  // Short of overheating, the same heat buys far more as boosts.
  CHECK(idle - time_pressing(setup, Skill::swerve_left, 0.9) <
        (idle - time_pressing(setup, Skill::boost, 0.5)) / 2);
}

TEST_CASE("A weapon's blow cools the attacker's motor, and heats its victim's") {
  RaceSetup setup = open_contest(2, 20, 0.12);
  setup.rules.grid = {.countdown_frames = 0, .stagger = 1.5};
  setup.rules.skills.heat.cooling_per_s = 0;
  setup.rules.skills.boost = {.frames = 1};
  Race race = sure(Race::create(setup));
  race.step(std::array{Input{1}, Input{1, Action::press, Skill::weapon}});
  step_to(race, 60);
  const HeatRules& heat = setup.rules.skills.heat;
  const double dealt = race.standings().back().damage_dealt_j;
  CHECK(dealt > 0.5);
  CHECK(race.skills(0).heat == Approx(dealt * heat.per_joule));
  CHECK(race.skills(1).heat == Approx(heat.per_boost - dealt * heat.shed_per_joule));
}

TEST_CASE("Only a car close behind another is in a slipstream, where it runs faster") {
  const auto [stagger, spread, towed] =
      GENERATE(table<double, double, bool>({{1, 0, true}, {1.5, 0, false}, {1, 1, false}}));
  RaceSetup setup = open_contest(2, 20);
  setup.rules.grid = {.countdown_frames = 0, .stagger = stagger, .columns = 2, .spread = spread};
  Race race = sure(Race::create(setup));
  step_to(race, 90);
  CHECK_FALSE(race.skills(0).slipstream);
  CHECK(race.skills(1).slipstream == towed);
  const double factor = towed ? setup.rules.slipstream.top_speed_factor : 1;
  CHECK(speed_in_slot(race, 1) == Approx(factor * speed_in_slot(race, 0)).epsilon(0.002));
}

TEST_CASE("Equal cars take equal times from every slot, and start with equal progress") {
  RaceSetup setup = open_contest(4, 20);
  setup.rounds = 2;
  setup.rules.slipstream.enabled = false;
  Race race = sure(Race::create(setup));
  for (const Standing& row : race.standings()) CHECK(row.progress == Approx(0.16));
  step_to(race, UINT32_MAX);
  for (const Standing& row : race.standings()) {
    CHECK(row.time_s.value() == Approx(race.standings()[0].time_s.value()).margin(0.002));
    CHECK(std::tuple(row.laps, row.progress) == std::tuple(1U, 1.0));
  }
  CHECK_FALSE(sure(Race::create(setup)).restore(race.snapshot()));
}

TEST_CASE("A grid spreads as far as the rules, the lap and the first straight let it") {
  const auto stagger_on = [](const TrackSpec& track) {
    RaceSetup setup = open_contest(3, 1);
    setup.track = track;
    const Race race = sure(Race::create(setup));
    return race.world().car(1).pose.position.z - race.world().car(0).pose.position.z;
  };
  CHECK(stagger_on(straight(60)) == Approx(2));
  CHECK(stagger_on(straight(20)) == Approx(1.5));
  CHECK(stagger_on(straight(3)) == Approx(0.4));
  TrackSpec broken = straight(60);
  broken.route.insert(broken.route.begin() + 1, 2, broken.route[0]);
  broken.route[1].position.z = -4.2;
  broken.route[1].gap = true;
  broken.route[2].position.z = -5;
  CHECK(stagger_on(broken) == Approx(1));
}

TEST_CASE("The road ahead ends at a car's own finish") {
  const Race race = sure(Race::create(open_contest(2, 20)));
  CHECK(race.road_ahead(1, 5).value().centre.z == Approx(-5.2));
  for (const std::uint8_t seat : {std::uint8_t{0}, std::uint8_t{1}}) {
    CHECK(race.road_ahead(seat, 17.7));
    CHECK_FALSE(race.road_ahead(seat, 17.9));
  }
  CHECK_FALSE(race.road_ahead(2, 0));
  CHECK_FALSE(race.road_ahead(0, NAN));
}

TEST_CASE("The class of battle refuses each way to buy speed, and names the rules that allow it") {
  const Rules battle = sure(load_rules("battle"));
  for (const std::string name : {"kit", PITWALL_SOURCE_DIR "/examples/tuned.car.json"}) {
    CHECK_FALSE(check_race_limits(car(name), battle));
  }
  const auto refuses = [&](const char* name, const char* words, auto change) {
    CarSpec spec = car(name);
    change(spec);
    CHECK_THAT(check_race_limits(spec, battle).value_or(Error{}).message(),
               Catch::Contains(words) && Catch::Contains("\"open\""));
    CHECK_FALSE(check_race_limits(spec, sure(load_rules("open"))));
  };
  refuses("control", "at this top speed and mass",
          [](CarSpec& spec) { part(spec, "motor").surface_top_speed_mps = 4.5; });
  refuses("control", "at this top speed and mass",
          [](CarSpec& spec) { part(spec, "battery").mass = 0.01; });
  refuses("control", "parts[motor].surface_top_speed_mps",
          [](CarSpec& spec) { part(spec, "motor").surface_top_speed_mps = 5.5; });
  refuses("control", "parts[tire-rl].material.rolling_resistance",
          [](CarSpec& spec) { part(spec, "tire-rl").material.rolling_resistance = 0; });
  refuses("control", "parts[launcher].chassis_mount.rotation", [](CarSpec& spec) {
    part(spec, "launcher").chassis_mount->rotation = rotation_by({0, pi, 0});
  });
  refuses("heavy", "parts[blade]: its clearance",
          [](CarSpec& spec) { part(spec, "blade").chassis_mount->position.y = 0.002; });
  refuses("control", "downforce_area",
          [](CarSpec& spec) { part(spec, "shell").aero = Aero{0, 0.01}; });
  refuses("control", "jointed parts that touch", [](CarSpec& spec) {
    PartJoint slide;
    slide.axes[1] = {.locked = false, .min = 0, .max = 0.002};
    part(spec, "shell").joint = part(spec, "battery").joint = slide;
  });
  // Each of these would let a held swerve drive the car at twice its top speed.
  refuses("control", "to mirror another",
          [](CarSpec& spec) { part(spec, "tire-fl").material.friction = 0; });
  refuses("control", "to mirror another",
          [](CarSpec& spec) { part(spec, "tire-fl").chassis_mount->position.y = 0.0001; });
  refuses("control", "to mirror another",
          [](CarSpec& spec) { part(spec, "battery").chassis_mount->position.x = 0.02; });
  refuses("kit", "peak power", [](CarSpec& spec) { *part(spec, "shell").mass /= 4; });
  refuses("kit", "no chip", [](CarSpec& spec) {
    CarSpec donor = car("control");
    spec.parts.push_back(part(donor, "chip"));
  });
}

}  // namespace
}  // namespace pitwall::garage
