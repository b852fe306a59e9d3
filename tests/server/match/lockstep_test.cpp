#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

using Kind = MatchEvent::Kind;

void boost(Player& player, std::uint32_t frame) {
  player.client.ask(frame, Action::press, Skill::boost);
}

TEST_CASE("A boost acts on the frame that it asked for in the server, the client and the replay") {
  Rig rig({.seats = 2});
  Player& player = rig.join(0);
  const Player& other = rig.join(1);
  rig.run_to(190);
  boost(player, 200);
  rig.run_to(200);
  CHECK(rig.back_end.race().can_use(0, Skill::boost));
  CHECK(other.client.race()->can_use(0, Skill::boost));
  rig.tick();
  CHECK_FALSE(other.client.race()->can_use(0, Skill::boost));
  rig.run_to(210);
  CHECK_FALSE(rig.back_end.race().can_use(0, Skill::boost));
  rig.run_to_end();
  CHECK(rig.recorded_inputs() == std::vector<AppliedInput>{{200, 200, {0}}});
  CHECK(rig.count(Kind::late_input) == 0);
  rig.check_agreement({&player.client, &other.client});
}

TEST_CASE("A late press takes the next open frame, once, and the replay says so") {
  Rig rig({.seats = 1});
  const Player& player = rig.join(0);
  rig.run_to(205);
  for (int sent = 0; sent < 2; ++sent) rig.say(player, Inputs{{{0, 200}}});
  rig.run_to_end();
  CHECK(rig.recorded_inputs() == std::vector<AppliedInput>{{205, 200, {0}}});
  CHECK(inputs_in(rig.records).at(0).arrival == InputArrival{205, 0});
  CHECK(rig.count(Kind::late_input) == 1);
}

TEST_CASE("The order of joining does not change the race") {
  const auto hash_after = [](int first, int second) {
    Rig rig({.seats = 2});
    rig.join(first);
    rig.join(second);
    rig.run_to_end();
    return rig.match.end().hash;
  };
  CHECK(hash_after(0, 1) == hash_after(1, 0));
}

TEST_CASE("A silent player does not slow a paced match, and catches up afterwards") {
  Rig rig({.seats = 2});
  const Player& player = rig.join(0);
  Player& slow = rig.join(1);
  rig.run_to(100);
  slow.silent = true;
  rig.run_to(220);
  CHECK(rig.now == Instant() + 220 * frame_period);
  CHECK(player.client.race()->frame() == 220);
  slow.silent = false;
  rig.run_to_end();
  rig.check_agreement({&player.client, &slow.client});
}

TEST_CASE("An unpaced match waits for a silent player once, and again only when it has caught up") {
  Rig rig({.seats = 2, .pace = Pace::fast});
  rig.join(0);
  Player& slow = rig.join(1);
  rig.run_to(50);
  CHECK(rig.now == Instant());
  for (const int times : {1, 2}) {
    slow.silent = true;
    rig.run_to(100 * times);
    CHECK(rig.now == Instant() + times * MatchOptions().patience);
    slow.silent = false;
    rig.settle();
  }
}

TEST_CASE("Networked bots in an unpaced match race exactly as the server's own do") {
  Rig served({.seats = 4, .bots = 4, .seed = 1, .pace = Pace::fast});
  served.run_to_end();
  Rig networked({.seats = 4, .seed = 1, .pace = Pace::fast});
  for (int seat = 0; seat < 4; ++seat) networked.join(seat).plays = true;
  networked.run_to_end();
  CHECK_FALSE(served.recorded_inputs().empty());
  CHECK(networked.recorded_inputs() == served.recorded_inputs());
  CHECK(networked.match.end() == served.match.end());
}

TEST_CASE("A player who leaves quits on one frame for everybody, and cannot come back") {
  Rig rig({.seats = 2});
  const Player& stayer = rig.join(0);
  Player& leaver = rig.join(1);
  rig.run_to(200);
  leaver.client.leave();
  rig.tick();
  CHECK(rig.join(1).client.rejection().detail == "this seat was given up");
  rig.run_to_end();
  CHECK(rig.recorded_inputs() == std::vector<AppliedInput>{{200, 200, {1, Action::quit}}});
  CHECK(stayer.client.end().standings.at(1).status == RacerStatus::quit);
  rig.check_agreement({&stayer.client});
}

TEST_CASE("Inputs too far ahead or for another seat are refused and the next one acts") {
  Rig rig({.seats = 2});
  Player& player = rig.join(0);
  rig.join(1);
  rig.run_to(200);
  boost(player, 801);
  rig.tick();
  rig.say(player, Inputs{.inputs = {{1, 205}}, .seat = 1});
  rig.say(player, Inputs{{{2, 206}}});
  rig.run_to_end();
  CHECK(
      player.client.take_news().refusals ==
      std::vector<InputRefused>{{0, RefusalReason::too_far_ahead}, {1, RefusalReason::other_seat}});
  CHECK(rig.recorded_inputs() == std::vector<AppliedInput>{{206, 206, {0}}});
  CHECK(rig.recorded_notes(SeatNote::Kind::too_far_ahead).at(0).value == 801);
  CHECK(rig.recorded_notes(SeatNote::Kind::other_seat).at(0).frame == 201);
}

TEST_CASE("Presses above the rate limit are refused but never the release of a hold") {
  Rig rig({.seats = 1});
  Player& player = rig.join(0);
  rig.run_to(190);
  player.client.press(Skill::weapon);
  rig.run_to(210);
  REQUIRE(rig.back_end.race().skills(0).held == skill_bit(Skill::weapon));
  for (int i = 0; i < 100; ++i) player.client.press(Skill::brake);
  player.client.release(Skill::weapon);
  rig.run_to(230);
  CHECK(player.client.stats().inputs_refused == 60);
  CHECK(rig.back_end.race().skills(0).held == 0);
  player.client.press(Skill::brake);
  rig.run_to(240);
  CHECK(player.client.stats().inputs_applied == 43);
  CHECK(player.client.stats().inputs_waiting == 0);
}

TEST_CASE("Presses that piled up while the server was paused are all taken") {
  const bool read_before_the_frame = GENERATE(true, false);
  Rig rig({.seats = 1});
  Player& player = rig.join(0);
  rig.run_to(10);
  rig.now += std::chrono::seconds(5);
  if (!read_before_the_frame) rig.match.advance(rig.now);
  for (int i = 0; i < 90; ++i) player.client.press(Skill::brake);
  rig.run_to(150);
  CHECK(player.client.stats().inputs_applied == 90);
}

TEST_CASE("A player keeps a signed receipt of each input across a drop") {
  const SigningKey key({1});
  Rig rig({.seats = 1});
  rig.back_end.receipt_key = key;
  Player& player = rig.join(0);
  rig.run_to(190);
  boost(player, 191);
  boost(player, 200);
  rig.run_to(195);
  rig.cut(player);
  rig.run_to(205);
  rig.rejoin(player);
  rig.run_to_end();
  std::vector<RecordedInput> acknowledged;
  for (const SignedReceipt& kept : samples::must(read_receipts(player.client.receipts()))) {
    CHECK(kept.signer == key.public_key());
    acknowledged.push_back(kept.receipt.input);
  }
  CHECK(acknowledged.size() == 2);
  CHECK(acknowledged == inputs_in(rig.records));
}

TEST_CASE("A client that breaks the protocol is turned away, and the race goes on") {
  Rig rig({.seats = 2});
  const Player& sound = rig.join(0);
  const Player& broken = rig.join(1);
  rig.run_to(5);
  Inputs flood;
  for (std::uint32_t i = 0; i < 1000; ++i) flood.inputs.push_back({i, 100});
  const std::vector<std::pair<Message, std::string>> faults{
      {Frames{}, "Frames: came out of turn"},
      {Loaded{}, "Loaded: came out of turn"},
      {StateChunk{}, "StateChunk: came out of turn"},
      {Inputs{{{0, 6, Action::quit}}}, "Inputs: quit is the server's: send Leave"},
      {flood, "Inputs: far too many"}};
  const auto& [message, detail] = faults.at(GENERATE(range(0, 5)));
  rig.say(broken, message);
  rig.run_to_end();
  CHECK(broken.client.rejection().detail == detail);
  CHECK(broken.wire->closed);
  rig.check_agreement({&sound.client});
}

TEST_CASE("After a pause a match runs a few frames at once, and then keeps its pace") {
  const auto [pause_ms, burst] = GENERATE(table<int, int>({{20, 1}, {100, 5}, {5000, 5}}));
  Rig rig({.seats = 1});
  const Player& player = rig.join(0);
  rig.run_to(10);
  const Duration pause = std::chrono::milliseconds(pause_ms);
  rig.now += pause;
  CHECK(rig.match.advance(rig.now) == pause - frame_period);
  int closed = 1;
  while (rig.match.advance(rig.now)) ++closed;
  CHECK(closed == burst);
  CHECK(rig.match.deadline() <= rig.now + frame_period);
  CHECK_FALSE(player.wire->closed);
}

}  // namespace
}  // namespace pitwall::rig
