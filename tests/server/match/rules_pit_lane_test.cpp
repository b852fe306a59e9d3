#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

/// It reads what a boost costs from the match. If it `pits`, it swerves in on the back straight
/// once it cannot pay for two more.
void drive_endurance_frame(Client& client, bool pits) {
  const Race& race = *client.race();
  const BodyState body = race.world().car(0);
  const Vec3 at = body.centre_of_mass;
  const SkillState skills = race.skills(0);
  const bool needs_stop = pits && skills.charge < 2 * race.rules().skills.boost.cost;
  const bool turns_in = needs_stop && at.x < 0 && at.z > -6.5 && at.z < -4 &&
                        body.velocity.x < 0.13 * body.velocity.z;
  if (turns_in != (skills.held != 0)) {
    client.ask(race.frame(), turns_in ? Action::press : Action::release, Skill::swerve_left);
  }
  if (!needs_stop && race.can_use(0, Skill::boost)) {
    client.ask(race.frame(), Action::press, Skill::boost);
  }
}

/// The time of a client that has seen neither the rules nor the track before.
double endurance_time(bool pits) {
  Config config;
  config.content = PITWALL_SOURCE_DIR "/examples";
  TrackCache tracks;
  MatchPlan plan = samples::must(plan_match({.track = "pit-lane",
                                             .seats = 1,
                                             .laps = 8,
                                             .seed = 1,
                                             .players = {{.car = "control"}},
                                             .rules = "endurance"},
                                            config, tracks));
  plan.id = "match";
  plan.seats[0].ticket = "ticket-0";
  Rig rig(std::move(plan));
  Client& client = rig.join(0).client;
  for (rig.run_to(1); !client.done(); rig.tick()) drive_endurance_frame(client, pits);
  REQUIRE(client.phase() == Client::Phase::ended);
  CHECK(client.race()->rules().name == "endurance");
  CHECK(client.race()->hash() == rig.match.end().hash);
  return client.end().standings.at(0).time_s.value();
}

TEST_CASE("A client plays the endurance race, which is won in the pit lane") {
  CHECK(endurance_time(true) < endurance_time(false) - 3);
}

}  // namespace
}  // namespace pitwall::rig
