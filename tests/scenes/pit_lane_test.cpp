#include "tests/scenes/inputs.hpp"

namespace pitwall::test {
namespace {

struct Stint {
  Standing result;
  std::uint32_t stops = 0;
};

/// One car boosts whenever it can. If it `pits`, it swerves in when it cannot pay for two more.
Stint drive_pit_lane(const std::string& car, std::uint32_t laps, bool pits) {
  const TrackSpec track = required(load_track(PITWALL_SOURCE_DIR "/examples/pit-lane.track.json"));
  Race race =
      required(Race::create({.track = track, .cars = {required(load_car(car))}, .laps = laps}));
  Stint stint;
  bool was_in_pit = false;
  while (!race.over()) {
    const BodyState body = race.world().car(0);
    const Vec3 at = body.centre_of_mass;
    const SkillState skills = race.skills(0);
    const std::uint32_t boost = race.rules().skills.boost.cost;
    const bool needs_stop = pits && skills.charge < 2 * boost;
    const bool turns_in = needs_stop && at.x < 0 && at.z > -6.5 && at.z < -4 &&
                          body.velocity.x < 0.13 * body.velocity.z;
    std::vector<Input> inputs;
    if (turns_in != (skills.held != 0)) {
      inputs.push_back({0, turns_in ? Action::press : Action::release, Skill::swerve_left});
    }
    // It keeps something back for the swerve.
    if (race.can_use(0, Skill::boost) && !needs_stop)
      inputs.push_back({0, Action::press, Skill::boost});
    race.step(inputs);
    const bool is_in_pit = race.world().zone_visit(0).recharge > 0;
    stint.stops += is_in_pit && !was_in_pit ? 1 : 0;
    was_in_pit = is_in_pit;
  }
  stint.result = race.standings()[0];
  return stint;
}

TEST_CASE("On the pit lane example, a car that stops for charge wins a long race") {
  const std::string car = GENERATE("control", "heavy", "speed");
  const Stint stays_out = drive_pit_lane(car, 12, false);
  const Stint stops = drive_pit_lane(car, 12, true);
  CAPTURE(car, stops.stops);
  for (const Stint& stint : {stays_out, stops}) {
    CHECK(stint.result.status == RacerStatus::finished);
    CHECK(stint.result.respawns == 0);
  }
  CHECK(stays_out.stops == 0);
  CHECK(stops.stops >= 2);
  CHECK(stops.result.time_s.value() < stays_out.result.time_s.value() - 1);
}

}  // namespace
}  // namespace pitwall::test
