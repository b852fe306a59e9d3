#include <catch2/catch.hpp>

#include "pitwall/client/verifier.hpp"
#include "protocol/replay_recorder.hpp"
#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

using Ranks = std::vector<std::uint8_t>;

Race two_equals(std::uint32_t rounds) {
  return race_in_seat_order(
      {.track = straight(3), .cars = std::vector(2, car("control")), .rounds = rounds});
}

void step_to_round(Race& race, std::uint32_t round) {
  while (race.round() < round && !race.over()) race.step({});
}

TEST_CASE("The grid turns over between rounds, and points add up") {
  Race race = two_equals(3);
  step_to(race, UINT32_MAX);
  const std::vector<Standing> standings = race.standings();
  CHECK(standings[0].seat == 0);
  CHECK(standings[0].round_ranks == Ranks{1, 2, 1});
  CHECK(standings[0].points == 5);
  CHECK(standings[1].round_ranks == Ranks{2, 1, 2});
  CHECK(standings[1].points == 4);
}

TEST_CASE("Equal points and equal times over two rounds are a tie") {
  Race race = two_equals(2);
  step_to(race, UINT32_MAX);
  CHECK(race.standings()[0].time_s == race.standings()[1].time_s);
  CHECK(race.standings()[1].rank == 1);
}

TEST_CASE("A new round has a countdown and full batteries, and restores like any frame") {
  Race race = two_equals(2);
  step_to(race, 190);
  race.step(std::array{Input{0}});
  CHECK(race.skills(0).charge < 1000);
  step_to_round(race, 1);
  CHECK_FALSE(race.started());
  CHECK(race.skills(0).charge == 1000);
  Race restored = two_equals(2);
  REQUIRE_FALSE(restored.restore(race.snapshot()));
  step_to(race, UINT32_MAX);
  step_to(restored, UINT32_MAX);
  CHECK(restored.hash() == race.hash());
  CHECK(two_equals(3).restore(race.snapshot()).value().field == "rounds");
}

TEST_CASE("A player who quits after finishing a round keeps its points and starts no other") {
  Race race = two_equals(2);
  while (race.events().empty()) race.step({});
  race.step(std::array{Input{0, Action::quit}});
  step_to(race, UINT32_MAX);
  const Standing gone = race.standings()[1];
  CHECK(gone.status == RacerStatus::quit);
  CHECK(gone.points == 2);
  CHECK(race.standings()[0].points == 3);
}

TEST_CASE("A race takes one to five rounds") {
  const auto race =
      Race::create({.track = straight(3), .cars = {car("speed")}, .rounds = GENERATE(0U, 6U)});
  REQUIRE_FALSE(race);
  CHECK(race.error().field == "rounds");
}

TEST_CASE("The seed decides where a lone car starts") {
  const auto start = [](std::uint64_t seed) {
    return sure(Race::create({.track = straight(3), .cars = {car("speed")}, .seed = seed}))
        .world()
        .car(0)
        .pose;
  };
  CHECK(start(1) == start(1));
  CHECK(std::abs(start(1).position.x - start(2).position.x) > 0.01);
}

TEST_CASE(
    "Bots use several skills and ask for nothing in vain, and their replay holds its events") {
  RaceSetup setup{.track = straight(12, 0.3), .seed = 3, .rounds = 2};
  for (const char* name : {"heavy", "control", "speed", "control", "heavy", "speed"}) {
    setup.cars.push_back(car(name));
  }
  part(setup.cars[0], "motor").surface_top_speed_mps = 1.5;
  Race race = sure(Race::create(setup));
  ReplayRecorder recorder(setup);
  SkillSet used = 0;
  while (!race.over()) {
    const std::vector<Input> inputs = play_bots(race, setup.seed);
    recorder.record_frame(race, inputs);
    for (const Input& input : inputs) used |= skill_bit(input.skill);
    REQUIRE(std::ranges::count(race.effects(), Effect::acted) == std::ssize(inputs));
  }
  CHECK(std::popcount(used) >= 4);
  recorder.finish(race);
  std::vector<ReplayRecord> records = recorder.take_records();
  const Verification verification = verify_replay(encode_replay(records));
  CHECK(verification.verdict == Verdict::holds);
  CHECK(verification.standings == race.standings());

  const auto eventful = std::ranges::find_if(records, [](const ReplayRecord& record) {
    const auto* frames = std::get_if<ReplayFrames>(&record);
    return frames != nullptr && !frames->events.empty();
  });
  REQUIRE(eventful != records.end());
  std::get<ReplayFrames>(*eventful).events.pop_back();
  CHECK(verify_replay(encode_replay(records)).reason ==
        "the inputs do not give the recorded events");
}

}  // namespace
}  // namespace pitwall::garage
