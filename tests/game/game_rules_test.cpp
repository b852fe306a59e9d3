// What each kind of rule does to a race.
#include <catch2/catch.hpp>

#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

/// Seat n is in slot n, and the light is green at once.
RaceSetup short_contest(std::uint8_t seats, double length = 4) {
  RaceSetup setup{.track = straight(length), .cars = std::vector(seats, car("control"))};
  setup.rules.grid.countdown_frames = 0;
  return in_seat_order(setup);
}

Race raced_out(const RaceSetup& setup) {
  Race race = sure(Race::create(setup));
  step_to(race, UINT32_MAX);
  return race;
}

std::string refusal_of(const RaceSetup& setup) {
  const Result<Race> race = Race::create(setup);
  return race ? "accepted" : race.error().message();
}

Effect effect_of(Race& race, const Input& input) {
  race.step(std::span(&input, 1));
  return race.effects().front();
}

TEST_CASE("The rules say which skills exist, what they cost and when they are ready again") {
  RaceSetup setup = short_contest(1, 12);
  setup.rules.skills.boost = {.cost = 7, .frames = 20, .cooldown_frames = 0};
  setup.rules.skills.weapon.launcher.enabled = false;
  Race race = sure(Race::create(setup));
  const std::uint32_t full = race.skills(0).charge;
  CHECK(effect_of(race, {.skill = Skill::weapon}) == Effect::no_such_skill);
  CHECK(effect_of(race, {.skill = Skill::boost}) == Effect::acted);
  CHECK(race.skills(0).charge == full - 7);
  step_to(race, 20);
  CHECK_FALSE(race.can_use(0, Skill::boost));
  step_to(race, 21);
  CHECK(race.can_use(0, Skill::boost));
}

TEST_CASE("A mishap takes one of the respawns that the rules allow, or puts the car out") {
  RaceSetup setup = short_contest(1);
  setup.track.bodies = {{.name = "wall",
                         .pose = {{0, 0.1, -1}},
                         .shapes = {{{}, Box{{1, 0.2, 0.1}}}},
                         .fixed = true}};
  const std::uint32_t allowed = GENERATE(0U, 1U);
  setup.rules.respawn = {.enabled = allowed > 0, .limit = 1};
  setup.rules.damage.enabled = false;
  Race race = raced_out(setup);
  const Standing row = race.standings().front();
  if (allowed == 0) {
    CHECK(row.status == RacerStatus::out);
    CHECK(race.events().back().kind == RaceEvent::Kind::out);
  }
  CHECK(row.respawns == allowed);
  for (std::size_t i = 0; i < setup.cars[0].parts.size(); ++i) {
    CHECK(race.world().damage(0, i) == 0);
  }
}

TEST_CASE("Points and teams follow the rules, and a decided series ends early") {
  RaceSetup setup = short_contest(3);
  setup.rounds = 3;
  setup.rules.grid.reverse_each_round = false;
  setup.rules.points = {10, 1};
  setup.rules.end_when_decided = true;
  setup.rules.teams = {{"red", {1}}, {"blue", {0}}, {"green", {2}}};
  const Race race = raced_out(setup);
  CHECK(race.round() == 1);
  std::vector<std::tuple<std::string, int, std::uint32_t>> teams;
  for (const Standing& row : race.standings()) {
    teams.emplace_back(row.team, row.team_rank, row.team_points);
  }
  CHECK(teams == decltype(teams){{"blue", 1, 20}, {"red", 2, 2}, {"green", 3, 0}});

  setup.rules.teams.pop_back();
  CHECK(refusal_of(setup) == "rules.teams: seat 2 is in no team");
}

TEST_CASE("A team's points are those of all its cars") {
  RaceSetup setup = short_contest(3);
  setup.rules.points = {4, 3, 2};
  setup.rules.teams = {{"alone", {0}}, {"pair", {1, 2}}};
  const std::vector<Standing> rows = raced_out(setup).standings();
  CHECK(std::tuple(rows[0].seat, rows[0].team_rank, rows[0].team_points) == std::tuple(0, 2, 4U));
  CHECK(std::tuple(rows[2].seat, rows[2].team_rank, rows[2].team_points) == std::tuple(2, 1, 5U));
}

TEST_CASE("The rules' time limits end a round") {
  RaceSetup setup = short_contest(2);
  setup.rules.grid.stagger = 2;
  SECTION("from the green light") {
    setup.track = straight(12);
    setup.rules.time_limit = {.base_s = 1, .per_metre_s = 0};
    CHECK(raced_out(setup).frame() == frames_per_second);
  }
  SECTION("from the first finish") {
    setup.rules.time_limit.after_first_finish_s = 0.1;
    const std::vector<Standing> rows = raced_out(setup).standings();
    CHECK(rows[0].status == RacerStatus::finished);
    CHECK(rows[1].status == RacerStatus::running);
  }
}

TEST_CASE("Nobody wins a race that everyone quits") {
  RaceSetup setup = short_contest(2);
  setup.rounds = GENERATE(1U, 2U);
  Race race = sure(Race::create(setup));
  while (race.round() + 1 < setup.rounds) race.step({});
  effect_of(race, {0, Action::quit});
  CHECK(race.standings().front().rank == 1);
  effect_of(race, {1, Action::quit});
  REQUIRE(race.over());
  for (const Standing& row : race.standings()) CHECK(row.rank == Standing::unranked);
}

TEST_CASE("A setup's grid places the seats, and must be whole and have room") {
  RaceSetup setup = short_contest(3);
  setup.grid = {2, 0, 1};
  const Race race = sure(Race::create(setup));
  CHECK(std::tuple(race.grid_slot(2), race.grid_slot(0)) == std::tuple(0U, 1U));
  setup.rules.grid = {.stagger = 0, .spread = 0};
  CHECK_THAT(refusal_of(setup), Catch::StartsWith("rules.grid: "));
  setup.grid = {2, 0, 2};
  CHECK_THAT(refusal_of(setup), Catch::StartsWith("grid: must list each"));
}

TEST_CASE("A class refuses a car by its field, down to a list of parts") {
  Rules rules = sure(load_rules("battle"));
  for (const std::string name :
       {"heavy", "control", "speed", PITWALL_SOURCE_DIR "/examples/plain.car.json"}) {
    CHECK_FALSE(check_race_limits(car(name), rules));
  }
  const auto refusal = [&](const CarSpec& spec) {
    return check_race_limits(spec, rules).value_or(Error{"", "accepted"}).message();
  };
  CarSpec tuned = car("control");
  part(tuned, "motor").surface_top_speed_mps = 11;
  CHECK_THAT(refusal(tuned), Catch::StartsWith("parts[motor].surface_top_speed_mps: "));
  CHECK_FALSE(check_race_limits(tuned, sure(load_rules("open"))));

  rules.car_class.parts = {part(tuned = car("control"), "motor")};
  rules.car_class.parts[0].name = "stock";
  CHECK(refusal(tuned) == "accepted");
  CHECK_THAT(refusal(car("speed")),
             Catch::StartsWith("parts[motor]: is none of") && Catch::Contains("\"stock\""));
}

TEST_CASE("No boost takes a car past what the physics can bound") {
  RaceSetup setup = short_contest(1);
  setup.rules.skills.boost.top_speed_factor = 4;
  CHECK_THAT(refusal_of(setup), Catch::Contains("skills.boost.top_speed_factor"));
}

TEST_CASE("A snapshot of other rules is refused by the rule, and changes nothing") {
  RaceSetup setup = short_contest(1);
  Race race = sure(Race::create(setup));
  race.step({});
  const std::uint64_t before = race.hash();
  const auto refusal = [&](const Rules& rules) {
    setup.rules = rules;
    const MaybeError error = race.restore(sure(Race::create(setup)).snapshot());
    CHECK(race.hash() == before);
    return error.value_or(Error{"", "restored"}).message();
  };
  Rules rules = setup.rules;
  const Rules original = rules;
  for (const RuleField& field : rule_fields(rules)) {
    // A small step, so that the race can still be built. A class that is off limits no car.
    const double value = field.get().value_or(field.least);
    REQUIRE_FALSE(field.set(value + 1 <= field.most ? value + 1 : field.least));
    CHECK_THAT(refusal(rules), Catch::Contains("rules." + std::string(field.path)));
    rules = original;
  }
  rules.points = {3};
  CHECK_THAT(refusal(rules), Catch::Contains("rules.points"));
  rules = original;
  rules.teams = {{"red", {0}}};
  CHECK_THAT(refusal(rules), Catch::Contains("rules.teams"));
  rules = original;
  rules.car_class.parts = {setup.cars[0].parts[0]};
  CHECK_THAT(refusal(rules), Catch::Contains("rules.class.parts"));
}

}  // namespace
}  // namespace pitwall::garage
