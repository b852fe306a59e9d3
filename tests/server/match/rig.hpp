#pragma once

#include <deque>
#include <utility>

#include "pitwall/client/bot.hpp"
#include "pitwall/client/verifier.hpp"
#include "server/match/match.hpp"
#include "server/net/match_order.hpp"
#include "tests/protocol/samples.hpp"

// A match and real clients, on a clock and a network that the test turns by hand.
namespace pitwall::rig {

struct Wire : Link {
  void send(Packet packet) override {
    REQUIRE(packet->size() <= max_message_bytes);
    unread.insert(unread.end(), packet->begin(), packet->end());
  }
  void close() override { closed = true; }

  Bytes unread;
  bool closed = false;
};

struct Player {
  std::shared_ptr<Wire> wire = std::make_shared<Wire>();
  Client client{make_hello()};
  std::optional<Bot> bot;  ///< Plays in the client's place.
  bool silent = false;     ///< Neither reads nor writes.
};

/// Seat N's ticket is `ticket-N`.
inline MatchPlan sprint_plan(MatchOrder order) {
  order.track = "sprint";
  order.seed = order.seed.value_or(7);
  MatchPlan plan = samples::must(plan_match(order, {.content = samples::content_folder}));
  plan.id = "match";
  for (std::size_t seat = 0; seat < plan.seats.size(); ++seat) {
    plan.seats[seat].ticket = "ticket-" + std::to_string(seat);
  }
  return plan;
}

class Rig {
 public:
  explicit Rig(MatchPlan plan) : match(std::move(plan), now) {}
  explicit Rig(const MatchOrder& order) : Rig(sprint_plan(order)) {}

  Player& enter(Entrant entrant) {
    Player& player = players.emplace_back();
    player.client.take_output();
    entrant.link = player.wire;
    if (const auto rejection = match.join(entrant)) player.wire->refuse(*rejection);
    player.client.receive(std::exchange(player.wire->unread, {}));
    return player;
  }
  Player& join(int seat) { return enter({.ticket = "ticket-" + std::to_string(seat)}); }

  /// Carries bytes both ways, and does the host's work, until nothing more moves.
  void settle() {
    if (match.phase() == Match::Phase::building) match.install(build_race(match.lineup()), now);
    if (match.phase() == Match::Phase::sealing) match.announce();
    for (Player& player : players) {
      while (!player.silent && exchange(player)) {
      }
    }
    std::ranges::move(match.take_events(), std::back_inserter(events));
    std::ranges::move(match.take_records(), std::back_inserter(records));
  }

  /// Moves the clock to the next deadline.
  void tick() {
    settle();
    if (const std::optional<Instant> due = match.deadline()) now = std::max(now, *due);
    match.advance(now);
    settle();
  }
  void run_to(std::uint32_t frame) {
    while (match.phase() != Match::Phase::over &&
           (match.race() == nullptr || match.race()->frame() < frame)) {
      tick();
    }
  }
  void run_to_end() { run_to(UINT32_MAX); }

  [[nodiscard]] auto count(MatchEvent::Kind kind) const {
    return std::ranges::count(events, kind, &MatchEvent::kind);
  }
  [[nodiscard]] std::vector<AppliedInput> recorded_inputs() const {
    std::vector<AppliedInput> inputs;
    for (const ReplayRecord& record : records) {
      if (const auto* frames = std::get_if<ReplayFrames>(&record)) {
        inputs.insert(inputs.end(), frames->inputs.begin(), frames->inputs.end());
      }
    }
    return inputs;
  }

  /// The server, the replay and these clients all ended on the same bits.
  void check_agreement(std::initializer_list<const Client*> clients) const {
    const Verification verification = verify_replay(encode_replay(records));
    CHECK(verification.verdict == Verdict::holds);
    CHECK(verification.hash == match.end().hash);
    for (const Client* client : clients) {
      REQUIRE(client->phase() == Client::Phase::ended);
      CHECK(client->race()->hash() == match.end().hash);
      CHECK(client->hashes_checked() == match.end().frames / Lockstep::frames_per_hash + 1);
      CHECK(client->desyncs() == 0);
    }
  }

  Instant now;
  Match match;
  std::deque<Player> players;
  std::vector<MatchEvent> events;
  std::vector<ReplayRecord> records;

 private:
  bool exchange(Player& player) {
    const Bytes received = std::exchange(player.wire->unread, {});
    if (!player.bot) player.client.receive(received);
    MessageReader reader;
    reader.feed(player.bot ? player.bot->respond(received) : player.client.take_output());
    while (const std::optional<Message> message = samples::must(reader.next())) {
      match.receive(*player.wire, *message);
    }
    return !player.wire->unread.empty();
  }
};

}  // namespace pitwall::rig
