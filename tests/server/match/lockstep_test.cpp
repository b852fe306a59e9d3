#include <random>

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
  CHECK(rig.match.race()->can_use(0, Skill::boost));
  CHECK(other.client.race()->can_use(0, Skill::boost));
  rig.tick();
  CHECK_FALSE(rig.match.race()->can_use(0, Skill::boost));
  CHECK_FALSE(other.client.race()->can_use(0, Skill::boost));
  rig.run_to_end();
  CHECK(rig.recorded_inputs() == std::vector<AppliedInput>{{200, 200, {0}}});
  CHECK(rig.count(Kind::late_input) == 0);
  rig.check_agreement({&player.client, &other.client});
}

TEST_CASE("A late press takes the next open frame, once, and the replay says so") {
  Rig rig({.seats = 1});
  const Player& player = rig.join(0);
  rig.run_to(205);
  for (int sent = 0; sent < 2; ++sent) rig.match.receive(*player.wire, Inputs{{{0, 200}}});
  rig.run_to_end();
  CHECK(rig.recorded_inputs() == std::vector<AppliedInput>{{205, 200, {0}}});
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
    CHECK(rig.now == Instant() + times * Match::patience);
    slow.silent = false;
    rig.settle();
  }
}

TEST_CASE("Networked bots in an unpaced match race exactly as the server's own do") {
  Rig served({.seats = 4, .bots = 4, .seed = 1, .pace = Pace::fast});
  served.run_to_end();
  Rig networked({.seats = 4, .seed = 1, .pace = Pace::fast});
  for (int seat = 0; seat < 4; ++seat) {
    Player& player = networked.join(seat);
    player.bot.emplace(std::move(player.client), std::nullopt);
  }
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

TEST_CASE("A player who drops races on, and rejoins with the same hashes") {
  Rig rig({.seats = 2});
  const Player& stayer = rig.join(0);
  Player& dropped = rig.join(1);
  rig.run_to(10);
  // More inputs than one message holds, so that the history comes in several.
  for (std::uint32_t frame = 10; frame < 150; ++frame) {
    for (Player& player : rig.players) {
      for (int i = 0; i < 4; ++i) boost(player, frame);
    }
    rig.tick();
  }
  rig.match.drop(*dropped.wire);
  rig.run_to(200);
  Player& returned = rig.join(1);
  rig.run_to(205);
  boost(returned, 210);
  rig.run_to_end();
  CHECK(rig.recorded_inputs().back() == AppliedInput{210, 210, {1}});
  CHECK(rig.match.end().standings.at(1).status == RacerStatus::finished);
  rig.check_agreement({&stayer.client, &returned.client});
}

TEST_CASE("A wrong hash is counted once and changes no result") {
  Rig rig({.seats = 1});
  const Player& liar = rig.join(0);
  rig.run_to(30);
  CHECK(rig.count(Kind::desync) == 0);
  for (const std::uint32_t frame : {9U, 19U, UINT32_MAX}) {
    rig.match.receive(*liar.wire, HashReport{{frame, 1}});
  }
  rig.run_to_end();
  CHECK(rig.count(Kind::desync) == 1);
  CHECK(rig.match.end().outcome == Outcome::finished);
  rig.check_agreement({&liar.client});
}

TEST_CASE("A client that breaks the protocol is turned away, and the race goes on") {
  Rig rig({.seats = 2});
  const Player& sound = rig.join(0);
  const Player& broken = rig.join(1);
  rig.run_to(5);
  Inputs flood;
  for (std::uint32_t i = 0; i <= InputQueue::max_waiting; ++i) flood.inputs.push_back({i, 100});
  const std::vector<std::pair<Message, std::string>> faults{
      {Frames{}, "Frames: came out of turn"},
      {Loaded{}, "Loaded: came out of turn"},
      {Inputs{{{0, 606}}}, "Inputs: frame 606 is more than 600 frames ahead"},
      {Inputs{{{0, 6, Action::quit}}}, "Inputs: quit is the server's: send Leave"},
      {flood, "Inputs: more than 128 are waiting"}};
  const auto& [message, detail] = faults.at(GENERATE(range(0, 5)));
  rig.match.receive(*broken.wire, message);
  rig.run_to_end();
  CHECK(broken.client.rejection().detail == detail);
  CHECK(broken.wire->closed);
  rig.check_agreement({&sound.client});
}

TEST_CASE("Through seeded stalls no press is lost or doubled, and nobody desyncs") {
  std::mt19937 random(GENERATE(1, 2, 3));
  Rig rig({.seats = 3});
  for (int seat = 0; seat < 3; ++seat) rig.join(seat);
  rig.run_to(1);
  std::size_t presses = 0;
  for (int frame = 0; frame < 220; ++frame) {
    for (Player& player : rig.players) {
      if (random() % 10 == 0) player.silent = !player.silent;
      if (random() % 20 != 0) continue;
      boost(player, player.client.race()->frame() + 3);
      ++presses;
    }
    rig.tick();
  }
  for (Player& player : rig.players) player.silent = false;
  rig.run_to_end();
  CHECK(rig.recorded_inputs().size() == presses);
  CHECK(rig.count(Kind::late_input) > 0);
  rig.check_agreement({&rig.players[0].client, &rig.players[1].client, &rig.players[2].client});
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
