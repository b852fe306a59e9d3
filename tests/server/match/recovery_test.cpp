#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/workshop/difference.hpp"
#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

/// Stands in for a faulty machine.
void corrupt(const Player& player) {
  auto& race = const_cast<Race&>(*player.client.race());
  const_cast<World&>(race.world()).push_car(0, {0, 0.001, 0});
}

MatchPlan delayed_plan(std::uint32_t frames) {
  MatchPlan plan = sprint_plan({.seats = 2, .bots = 1, .rounds = 2});
  plan.spectator_delay = frames * frame_period;
  return plan;
}

TEST_CASE("Players and spectators and the replay agree on the frame of a drop") {
  Rig rig({.seats = 2, .rounds = 2});
  Player& stayer = rig.join(0, Mode::light);
  Player& dropped = rig.join(1, Mode::light);
  Player& spectator = rig.watch();
  rig.run_to(500);
  rig.cut(dropped);
  rig.run_to(505);
  CHECK(stayer.client.present(0));
  CHECK_FALSE(stayer.client.present(1));
  rig.run_to_end();
  const std::vector<SeatChange> changes{{0, 0, true}, {0, 1, true}, {500, 1, false}};
  CHECK(stayer.client.take_news().seat_changes == changes);
  CHECK(spectator.client.take_news().seat_changes == changes);
  CHECK(rig.recorded_notes(SeatNote::Kind::dropped) ==
        std::vector<SeatNote>{{500, 1, SeatNote::Kind::dropped}});
  for (const Standing& row : rig.match.end().standings) CHECK(row.status == RacerStatus::finished);
}

TEST_CASE("A player who drops at frame 1000 and rejoins at 1500 has the server's hashes") {
  const bool same_process = GENERATE(true, false);
  Rig rig({.seats = 1, .rounds = 5});
  Player& dropped = rig.join(0);
  rig.run_to(990);
  dropped.client.ask(1010, Action::press, Skill::boost);
  rig.run_to(1000);
  rig.cut(dropped);
  rig.run_to(1500);
  REQUIRE(rig.match.phase() == Match::Phase::running);
  if (same_process) rig.rejoin(dropped);
  Player& returned = same_process ? dropped : rig.join(0, Mode::predict);
  rig.settle();
  CHECK(returned.client.frame() == 1500);
  CHECK(returned.client.stats().snapshots == 1);
  CHECK(returned.client.stats().inputs_waiting == 0);
  CHECK(returned.client.race()->hash() == rig.back_end.race().hash());
  returned.client.ask(1505, Action::press, Skill::brake);
  rig.run_to_end();
  CHECK(
      rig.recorded_inputs() ==
      std::vector<AppliedInput>{{1010, 1010, {0}}, {1505, 1505, {0, Action::press, Skill::brake}}});
  rig.check_agreement({&returned.client});
}

TEST_CASE("After a short drop a player misses no frame and what it pressed meanwhile acts once") {
  Rig rig(sprint_plan({.seats = 3}), {.frames_per_send = 1, .max_presses_per_s = 240});
  Player& dropped = rig.join(0);
  rig.join(1, Mode::light);
  rig.join(2, Mode::light);
  rig.run_to(10);
  rig.cut(dropped);
  dropped.client.press(Skill::jump);
  dropped.client.update(1);
  // More inputs than one message holds, so that the history comes in several.
  for (std::uint32_t frame = 10; frame < 125; ++frame) {
    for (int i = 0; i < 8; ++i)
      rig.players[1 + i % 2].client.ask(frame, Action::press, Skill::boost);
    rig.tick();
  }
  rig.rejoin(dropped);
  rig.run_to_end();
  CHECK(dropped.client.stats().snapshots == 0);
  CHECK(dropped.client.take_news().inputs.size() == 115 * 8 + 1);
  CHECK(dropped.client.stats().inputs_applied == 1);
  rig.check_agreement({&dropped.client});
}

TEST_CASE("A client whose hash differs is put right and both states are kept for diff") {
  Rig rig({.seats = 1, .pace = GENERATE(Pace::real, Pace::fast)});
  const Player& player = rig.join(0, Mode::predict);
  rig.run_to(200);
  corrupt(player);
  rig.run_to_end();
  CHECK(rig.count(MatchEvent::Kind::desync) == 1);
  CHECK(rig.count(MatchEvent::Kind::resync) == 1);
  CHECK(player.client.stats().desyncs == 1);
  CHECK(player.client.race()->hash() == rig.match.end().hash);
  CHECK(rig.recorded_notes(SeatNote::Kind::desynced).size() == 1);

  const PartedStates parted = rig.match.output.parted_states.at(0);
  const DesyncStates& kept = player.client.desync_states().value();
  CHECK(std::tie(parted.frame, parted.client, parted.server) ==
        std::tie(kept.frame, kept.client, kept.server));
  const auto difference = cli::diff_snapshots(samples::must(decode_snapshot(parted.client)),
                                              samples::must(decode_snapshot(parted.server)));
  CHECK(difference.value().frame == parted.frame);
}

TEST_CASE("A liar changes no result and is sent ever fewer snapshots") {
  Rig honest({.seats = 1, .rounds = 2});
  honest.join(0, Mode::light);
  honest.run_to_end();

  const bool spectator = GENERATE(false, true);
  Rig rig({.seats = 1, .rounds = 2});
  const Player& player = rig.join(0, Mode::light);
  const Player& liar = spectator ? rig.watch(Mode::light) : player;
  for (std::uint32_t frame = 10; rig.match.phase() != Match::Phase::over; frame += 10) {
    rig.run_to(frame);
    rig.say(liar, Inputs{.hashes = {{frame - 1, 1}, {UINT32_MAX, 1}}});
  }
  CHECK(rig.match.end() == honest.match.end());
  REQUIRE(rig.match.end().frames > 500);
  REQUIRE(rig.match.end().frames < 900);
  CHECK(rig.count(MatchEvent::Kind::resync) == 4);
}

TEST_CASE("A client that acknowledges nothing is dropped and keeps its seat") {
  Rig rig(sprint_plan({.seats = 1}), {.max_silent_frames = 150});
  Player& frozen = rig.join(0);
  rig.run_to(20);
  frozen.silent = true;
  rig.run_to(160);
  CHECK_FALSE(frozen.wire->closed);
  rig.run_to(175);
  CHECK(frozen.wire->closed);
  CHECK(rig.count(MatchEvent::Kind::fell_silent) == 1);
  rig.rejoin(frozen);
  rig.run_to_end();
  rig.check_agreement({&frozen.client});
}

TEST_CASE("Fifty spectators join at any time and the next is refused") {
  Rig rig({.seats = 1});
  const Player& early = rig.watch();
  rig.join(0, Mode::light);
  rig.run_to(250);
  Player& late = rig.watch();
  while (rig.match.spectators() < 50) rig.watch(Mode::light);
  CHECK(rig.watch().client.rejection().detail == "the match has its limit of 50 spectators");
  rig.tick();
  late.client.press(Skill::boost);
  rig.say(rig.players[3], Inputs{{{0, 260}}});
  rig.run_to_end();
  CHECK(rig.players[3].client.rejection().detail == "Inputs: a spectator has none");
  CHECK(rig.recorded_inputs().empty());
  CHECK(late.client.stats().snapshots == 1);
  rig.check_agreement({&early.client, &late.client});
}

TEST_CASE("A delayed spectator learns nothing early even by joining or desyncing") {
  Rig rig(delayed_plan(100));
  rig.join(0, Mode::light);
  const Player& first = rig.watch();
  rig.run_to(310);
  const Player& late = rig.watch();
  const Player& faulty = rig.watch();
  rig.settle();
  corrupt(faulty);
  for (std::uint32_t frame = 310; frame < 450; rig.run_to(++frame)) {
    for (const Player* each : {&first, &late, &faulty})
      REQUIRE(each->client.frame() == frame - 100);
  }
  rig.run_to_end();
  CHECK(faulty.client.stats().desyncs == 1);
  CHECK(faulty.client.race()->hash() == rig.match.end().hash);
  CHECK(late.client.stats().snapshots == 1);
  rig.check_agreement({&first.client, &late.client});
}

TEST_CASE("A spectator shows a frame each sixtieth of a second through to a delayed end") {
  Rig rig(delayed_plan(200), {.frames_per_send = 3});
  rig.join(0, Mode::light);
  const Player& spectator = rig.watch(Mode::predict);
  rig.run_to(230);
  std::map<std::uint32_t, int> steps;
  while (!spectator.client.done()) {
    const std::uint32_t before = spectator.client.frame();
    rig.tick();
    ++steps[spectator.client.frame() - before];
  }
  CHECK(steps[1] > static_cast<int>(rig.match.end().frames) - 40);
  CHECK(steps.rbegin()->first <= 2);
  rig.check_agreement({&spectator.client});
}

}  // namespace
}  // namespace pitwall::rig
