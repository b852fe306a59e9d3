#include <catch2/catch.hpp>

#include "client/offline_drivers.hpp"
#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

struct LoneDrive {
  double time_s = 0;
  bool overheated = false;
  bool recharged = false;
};

LoneDrive drive_alone(const RaceSetup& setup, Driver driver) {
  Race race = sure(Race::create(setup));
  OfflineDrivers drivers(std::array{driver}, setup.seed);
  LoneDrive drive;
  while (!race.over()) {
    race.step(drivers.inputs(race));
    drive.overheated = drive.overheated || race.skills(0).overheated;
    drive.recharged = drive.recharged || race.world().zone_visit(0).recharge > 0;
  }
  drive.time_s = race.standings()[0].time_s.value();
  return drive;
}

RaceSetup alone_on(const std::string& track, const std::string& rules = "battle") {
  return {.track = sure(load_track(track)),
          .cars = {car("control")},
          .seed = 1,
          .rules = sure(load_rules(rules))};
}

TEST_CASE("Each strength of bot is quicker than the one below, and none overheats its motor") {
  double slower = HUGE_VAL;
  for (const Driver driver : {Driver::idle, Driver::novice, Driver::amateur, Driver::expert}) {
    const LoneDrive drive = drive_alone(alone_on("oval"), driver);
    CHECK(drive.time_s < slower);
    CHECK_FALSE(drive.overheated);
    slower = drive.time_s;
  }
}

TEST_CASE("The best bot gains time by each skill that a track calls for") {
  const auto [track, skill] = GENERATE(table<std::string, Skill>({{"oval", Skill::boost},
                                                                  {"oval", Skill::jump},
                                                                  {"oval", Skill::swerve_left},
                                                                  {"snowy", Skill::swerve_right},
                                                                  {"snowy", Skill::stabilize},
                                                                  {"urban", Skill::slam},
                                                                  {"jungle", Skill::brake}}));
  CAPTURE(track, skill);
  RaceSetup with = alone_on(track);
  RaceSetup without = with;
  part(without.cars[0], "chip").skills = static_cast<SkillSet>(~skill_bit(skill));
  constexpr int starts = 4;
  double gain_s = 0;
  for (with.seed = 1; with.seed <= starts; without.seed = ++with.seed) {
    gain_s +=
        drive_alone(without, Driver::expert).time_s - drive_alone(with, Driver::expert).time_s;
  }
  CHECK(gain_s / starts > 0.1);
}

TEST_CASE("The best bot stops at the pits when its battery runs low, and gains by it") {
  RaceSetup setup = alone_on(PITWALL_SOURCE_DIR "/examples/pit-lane.track.json",
                             PITWALL_SOURCE_DIR "/examples/endurance.rules.json");
  setup.laps = 8;
  const LoneDrive expert = drive_alone(setup, Driver::expert);
  const LoneDrive amateur = drive_alone(setup, Driver::amateur);
  CHECK(expert.recharged);
  CHECK_FALSE(amateur.recharged);
  CHECK(expert.time_s < amateur.time_s - 2);
}

}  // namespace
}  // namespace pitwall::garage
