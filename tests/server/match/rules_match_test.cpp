// Each client here learns its rules from the match alone.
#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

Rules example_rules(const std::string& name) {
  return samples::must(load_rules(PITWALL_SOURCE_DIR "/examples/" + name + ".rules.json"));
}

/// Waits for the frame, and presses on it.
void press_at(Rig& rig, Player& player, std::uint32_t frame, Skill skill) {
  rig.run_to(frame - 1);
  player.client.ask(frame, Action::press, skill);
}

TEST_CASE("A client plays the children's mode, with a free boost and no weapons") {
  const Rules rules = example_rules("children");
  Rig rig({.seats = 2, .bots = 1, .inline_rules = rules});
  Player& child = rig.join(0);
  press_at(rig, child, 190, Skill::weapon);
  press_at(rig, child, 200, Skill::boost);
  rig.run_to_end();
  rig.check_agreement({&child.client});

  CHECK(child.client.setup().rules == bake_rules(rules).ref());
  CHECK(child.client.race()->rules().skills.boost.frames == 90);
  std::vector<Effect> effects;
  for (const ConfirmedInput& each : child.client.take_news().inputs) {
    if (each.applied.input.seat == 0) effects.push_back(each.effect);
    if (each.applied.input.seat == 1) CHECK(each.applied.input.skill != Skill::weapon);
  }
  CHECK(effects == std::vector{Effect::no_such_skill, Effect::acted});
  CHECK(child.client.race()->skills(0).charge == 1200);
}

TEST_CASE("A client plays the time trial, where cars from one spot do not meet") {
  const std::vector<MatchOrder::Player> players{
      {.car = "control"}, {.car = "heavy"}, {.car = "control"}};
  Rig rig({.seats = 3, .players = players, .inline_rules = example_rules("time-trial")});
  const Player& first = rig.join(0);
  rig.join(1, Mode::light);
  rig.join(2, Mode::light);
  rig.run_to_end();
  rig.check_agreement({&first.client});

  const std::vector<Standing>& rows = first.client.end().standings;
  CHECK(rows[0].seat == 1);
  REQUIRE(rows[1].time_s);
  CHECK(rows[1].time_s == rows[2].time_s);
  CHECK(std::tuple(rows[1].rank, rows[2].rank) == std::tuple(2, 2));
}

TEST_CASE("A match that every player leaves has no winner, in its replay too") {
  Rig rig({.seats = 2});
  Player& first = rig.join(0);
  Player& second = rig.join(1);
  const Player& spectator = rig.watch();
  rig.run_to(20);
  first.client.leave();
  second.client.leave();
  rig.run_to_end();
  rig.check_agreement({});
  REQUIRE(spectator.client.end().standings.size() == 2);
  for (const Standing& row : spectator.client.end().standings)
    CHECK(row.rank == Standing::unranked);
}

TEST_CASE("Players and spectators see the lobby's roster change") {
  Rig rig({.seats = 3,
           .bots = 1,
           .players = {{.player_id = "ann"}, {.player_id = "bob"}, {.car = "control"}},
           .inline_rules = Rules{.name = "pairs", .teams = {{"red", {0, 1}}, {"blue", {2}}}}});
  const Player& spectator = rig.watch();
  Roster expected{
      "sprint",
      "pairs",
      {{"ann", "heavy", "red"}, {"bob", "control", "red"}, {"", "control", "blue", false, true}}};
  CHECK(spectator.client.roster() == expected);

  Player& ann = rig.enter({.ticket = "ticket-0", .car = samples::must(find_car("speed", {}))});
  rig.settle();
  expected.seats[0] = {"ann", "speed", "red", true};
  CHECK(ann.client.roster() == expected);
  CHECK(spectator.client.roster() == expected);

  rig.cut(ann);
  rig.settle();
  expected.seats[0].present = false;
  CHECK(spectator.client.roster() == expected);
}

}  // namespace
}  // namespace pitwall::rig
