#include <set>

#include "pitwall/sim/race.hpp"
#include "tests/scenes/inputs.hpp"
#include "tests/server/content/scratch.hpp"

namespace pitwall::test {
namespace {

TrackSpec written_course(const std::string& json) {
  return required(load_track(testing::Scratch().write("c.track.json", json)));
}

/// Of the middle of each car's lane, in mm, by slot.
std::vector<long> start_offsets(const Race& race, std::size_t cars) {
  std::vector<long> offsets;
  offsets.reserve(cars);
  for (std::size_t slot = 0; slot < cars; ++slot) {
    offsets.push_back(std::lround(1000 * race.world().car(slot).pose.position.x));
  }
  return offsets;
}

/// Gives each mishap.
std::vector<RaceEvent> run_to_end(Race& race) {
  std::vector<RaceEvent> mishaps;
  while (!race.over()) {
    race.step({});
    std::ranges::copy_if(race.events(), std::back_inserter(mishaps),
                         [](const RaceEvent& event) { return is_mishap(event.kind); });
  }
  return mishaps;
}

CarSpec steady_car() {
  CarSpec car = real_car();
  std::ranges::find(car.parts, PartType::motor, &PartSpec::type)->surface_top_speed_mps = 4;
  return car;
}

}  // namespace

TEST_CASE("Three cars start abreast in the lanes of a route and draw no warning") {
  const TrackSpec track = real_course();
  CHECK(track_warnings(track).empty());
  Race race = required(Race::create({.track = track, .cars = std::vector(3, steady_car())}));
  const std::vector<long> offsets = start_offsets(race, 3);
  CHECK(std::set(offsets.begin(), offsets.end()).size() == 3);
  CHECK(std::ranges::max(offsets) - std::ranges::min(offsets) == 240);
  for (std::size_t slot = 1; slot < 3; ++slot) {
    CHECK(race.world().car(slot).pose.position.z ==
          Approx(race.world().car(0).pose.position.z).margin(0.001));
  }
  CHECK(run_to_end(race).empty());
  for (const Standing& standing : race.standings()) CHECK(standing.status == RacerStatus::finished);
}

TEST_CASE("With no changer each car keeps its lane and the inner one wins") {
  const TrackSpec oval = written_course(R"({"pieces": [
    "straight", {"type": "corner", "turn": "left", "count": 4},
    "straight", {"type": "corner", "turn": "left", "count": 4}]})");
  RaceSetup setup{.track = oval, .cars = std::vector(3, steady_car()), .laps = 2};
  setup.grid = {2, 0, 1};
  Race race = required(Race::create(setup));
  CHECK(start_offsets(race, 3) == std::vector<long>{-120, 0, 120});
  CHECK(run_to_end(race).empty());
  const std::vector<Standing> standings = race.standings();
  for (std::size_t rank = 0; rank < 3; ++rank) {
    CHECK(standings[rank].seat == setup.grid[rank]);
    CHECK(standings[rank].laps == 2);
  }
}

TEST_CASE("More cars than lanes start in rows and the lanes turn over in the next round") {
  RaceSetup setup{.track = written_course(R"({"closed": false, "lanes": 2,
                                             "pieces": [{"type": "straight", "length": 2}]})"),
                  .cars = std::vector(4, steady_car()),
                  .rounds = 2};
  Race race = required(Race::create(setup));
  CHECK(start_offsets(race, 4) == std::vector<long>{-60, 60, -60, 60});
  CHECK(race.world().car(0).pose.position.z < race.world().car(2).pose.position.z - 0.3);
  while (race.round() == 0) race.step({});
  CHECK(start_offsets(race, 4) == std::vector<long>{60, -60, 60, -60});

  Race restored = required(Race::create(setup));
  REQUIRE_FALSE(restored.restore(race.snapshot()));
  CHECK(run_to_end(race).empty());
  run_to_end(restored);
  CHECK(restored.hash() == race.hash());
}

TEST_CASE("A car that runs into the next lane is off the course and goes back in its own") {
  // With no fences, the lanes move a whole pitch to the left under a car that runs straight on.
  RaceSetup setup{.track = written_course(R"({"closed": false, "lanes": 2, "pieces": [
    "straight", {"type": "straight", "length": 1, "shift": -0.12, "wall_height": 0},
    {"type": "straight", "length": 1, "wall_height": 0}, {"type": "straight", "length": 3}]})"),
                  .cars = {steady_car()}};
  Race race = required(Race::create(setup));
  while (race.events().empty()) race.step({});
  CHECK(race.events().front().kind == RaceEvent::Kind::off_course);
  while (!race.on_course(0)) race.step({});
  CHECK(race.standings().front().respawns == 1);

  setup.rules.respawn.enabled = false;
  race = required(Race::create(setup));
  run_to_end(race);
  CHECK(race.standings().front().status == RacerStatus::out);
}

TEST_CASE("Three of kit finish each built-in course and an imported one under the classic rules") {
  const std::string track =
      GENERATE("circuit", "skyway", PITWALL_SOURCE_DIR "/examples/club.layout.txt");
  CAPTURE(track);
  Race race = required(Race::create({.track = required(load_track(track)),
                                     .cars = std::vector(3, required(load_car("kit"))),
                                     .rules = required(load_rules("classic"))}));
  CHECK(run_to_end(race).empty());
  for (const Standing& standing : race.standings()) CHECK(standing.status == RacerStatus::finished);
}

TEST_CASE("The classic rules have no skills or respawns and hold a car to the regulations") {
  const Rules classic = required(load_rules("classic"));
  CHECK_FALSE(classic.skills.enabled);
  CHECK_FALSE(classic.respawn.enabled);
  const auto refusal = [&](const std::string& name, auto change) {
    CarSpec car = real_car();
    change(*std::ranges::find(car.parts, name, &PartSpec::name));
    return check_race_limits(car, classic).value_or(Error{"", "legal"}).message();
  };
  const auto moved = [](Vec3 by) {
    return [by](PartSpec& part) { part.chassis_mount->position += by; };
  };
  CHECK(refusal("cells", moved({0, -0.004, 0})) == "legal");
  CHECK_THAT(refusal("cells", moved({0, -0.0045, 0})),
             Catch::Contains("parts[cells]: its clearance in mm is 0.5"));
  CHECK_THAT(refusal("roller-fr", moved({0.002, 0, 0})), Catch::Contains("width in mm is 106"));
  CHECK_THAT(
      refusal("tire-fl",
              [](PartSpec& tire) { std::get<Cylinder>(tire.shapes[0].geometry).radius = 0.01; }),
      Catch::Contains("parts[tire-fl]: its diameter in mm is 20"));
}

}  // namespace pitwall::test
