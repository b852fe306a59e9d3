#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

using namespace std::chrono_literals;

NamedContent stock_car(const std::string& name) { return samples::must(find_car(name, {})); }

TEST_CASE("A match starts when every seat is taken and loaded, and not before") {
  Rig rig({.seats = 3, .bots = 1});
  rig.join(1);
  rig.settle();
  CHECK(rig.match.phase() == Match::Phase::lobby);
  Player& slow = rig.join(0);
  slow.silent = true;
  rig.settle();
  rig.match.advance(rig.now + 29s);
  CHECK(rig.match.phase() == Match::Phase::loading);
  slow.silent = false;
  rig.settle();
  rig.match.advance(rig.now);
  CHECK(rig.match.phase() == Match::Phase::running);
}

TEST_CASE("A player who never loads does not keep the others from racing") {
  Rig rig({.seats = 2});
  const Player& prompt = rig.join(0);
  rig.join(1).silent = true;
  rig.run_to_end();
  CHECK(rig.match.end().outcome == Outcome::finished);
  rig.check_agreement({&prompt.client});
}

TEST_CASE("A lobby that does not fill in time is aborted, and leaves no replay") {
  Rig rig({.seats = 2});
  const Player& player = rig.join(0);
  rig.tick();
  CHECK(rig.now == Instant() + 300s);
  CHECK(player.client.end().reason == "seat 1 was not taken in time");
  CHECK(player.wire->closed);
  CHECK(rig.records.empty());
  CHECK_FALSE(rig.match.lobby().plan().seats[0].no_show);
  CHECK(rig.match.lobby().plan().seats[1].no_show);
}

TEST_CASE("At its deadline a lobby fills with bots or starts short and marks who never came") {
  MatchPlan plan = sprint_plan({.seats = 3});
  plan.when_not_full = GENERATE(LobbyPolicy::fill_with_bots, LobbyPolicy::start_short);
  const bool filled = plan.when_not_full == LobbyPolicy::fill_with_bots;
  Rig rig(plan);
  const Player& player = rig.join(0);
  Player& dropped = rig.join(2);
  rig.cut(dropped);
  rig.run_to(10);
  CHECK(rig.now == Instant() + 300s + 10 * frame_period);
  CHECK(rig.join(1).client.rejection().detail == "the match began without this seat's player");
  rig.rejoin(dropped);
  rig.run_to_end();
  for (const Standing& row : rig.match.end().standings) {
    const SeatSetup& seat = player.client.setup().seats.at(row.seat);
    CHECK(seat.no_show == (row.seat == 1));
    CHECK(seat.server_bot == (seat.no_show && filled));
    CHECK((row.status == RacerStatus::quit) == (seat.no_show && !filled));
  }
  rig.check_agreement({&player.client, &dropped.client});
}

TEST_CASE("A lobby that nobody came to is aborted whatever its policy") {
  MatchPlan plan = sprint_plan({.seats = 2});
  plan.when_not_full = LobbyPolicy::fill_with_bots;
  Rig rig(plan);
  rig.watch();
  rig.tick();
  CHECK(rig.match.end().outcome == Outcome::aborted);
}

TEST_CASE("Only a player's own ticket takes a seat") {
  Rig rig({.seats = 3, .bots = 1});
  for (const char* ticket : {"", "ticket-", "ticket-2", "ticket-00"}) {
    CHECK(rig.enter({.ticket = ticket}).client.rejection().reason == "ticket");
  }
  CHECK(rig.enter({.ticket = "mine", .walk_in = true}).client.rejection().reason == "full");
  CHECK(rig.join(1).client.welcome().seat == 1);
}

TEST_CASE("A second connection with a ticket takes the seat from the first") {
  Rig rig({.seats = 2});
  const Player& first = rig.join(0);
  rig.join(0);
  rig.match.drop(*first.wire);
  rig.settle();
  CHECK(first.client.rejection().reason == "replaced");
  CHECK(rig.match.lobby().connected() == 1);
}

TEST_CASE("A player races the car that they bring, unless the order fixes another") {
  Rig rig({.seats = 2, .players = {{"ann", "control"}, {"bob", ""}}});
  CHECK(rig.enter({.ticket = "ticket-0", .car = stock_car("speed")}).client.rejection().detail ==
        "this seat must race the car \"control\"");
  rig.join(0);
  const Player& bob = rig.enter({.ticket = "ticket-1", .car = stock_car("speed")});
  rig.settle();
  CHECK(bob.client.setup().seats ==
        std::vector<SeatSetup>{{stock_car("control").content.ref(), "ann"},
                               {stock_car("speed").content.ref(), "bob"}});
}

TEST_CASE("An open lobby frees the seats of those who go, and fills with bots in the end") {
  MatchPlan plan = sprint_plan({.seats = 3});
  plan.open = true;
  Rig rig(plan);
  rig.match.drop(*rig.enter({.ticket = "gone", .walk_in = true}).wire);
  const Player& player = rig.enter({.ticket = "here", .walk_in = true});
  CHECK(player.client.welcome().seat == 0);
  CHECK(rig.enter({.ticket = "gone"}).client.rejection().reason == "ticket");
  rig.run_to(1);
  const std::vector<SeatSetup>& seats = player.client.setup().seats;
  CHECK(std::ranges::count(seats, true, &SeatSetup::server_bot) == 2);
  CHECK(rig.enter({.ticket = "late", .walk_in = true}).client.rejection().reason == "full");
}

TEST_CASE("A race that cannot be built aborts its match with the reason") {
  Rig rig({.seats = 1});
  const Player& player = rig.join(0);
  rig.match.install(Error{"track", "is too short"}, rig.now);
  rig.settle();
  CHECK(player.client.end().reason == "track: is too short");
}

}  // namespace
}  // namespace pitwall::rig
