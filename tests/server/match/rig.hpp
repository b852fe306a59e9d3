#pragma once

#include <deque>
#include <utility>

#include "client/bot.hpp"
#include "pitwall/client/verifier.hpp"
#include "server/hosting/match_order.hpp"
#include "tests/server/match/back_end.hpp"

// A match and real clients, on a clock and a stream that the test turns by hand.
namespace pitwall::rig {

using Mode = ClientOptions::Mode;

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
  explicit Player(Mode mode) : bot(Client({.mode = mode}), std::nullopt) {}

  std::shared_ptr<Wire> wire = std::make_shared<Wire>();
  Bot bot;
  Client& client = bot.client();
  bool plays = false;   ///< Whether the bot presses for it.
  bool silent = false;  ///< Neither reads nor writes.
};

/// Seat N's ticket is `ticket-N`.
inline MatchPlan sprint_plan(MatchOrder order) {
  order.track = "sprint";
  order.seed = order.seed.value_or(7);
  Config config;
  config.content = samples::content_folder;
  TrackCache tracks;
  MatchPlan plan = samples::must(plan_match(order, config, tracks));
  plan.id = "match";
  for (std::size_t seat = 0; seat < plan.seats.size(); ++seat) {
    plan.seats[seat].ticket = "ticket-" + std::to_string(seat);
  }
  return plan;
}

inline std::vector<RecordedInput> inputs_in(const std::vector<ReplayRecord>& records) {
  std::vector<RecordedInput> inputs;
  for (const ReplayRecord& record : records) {
    if (const auto* frames = std::get_if<ReplayFrames>(&record)) {
      inputs.insert(inputs.end(), frames->inputs.begin(), frames->inputs.end());
    }
  }
  return inputs;
}

class Rig {
 public:
  explicit Rig(MatchPlan plan, const MatchOptions& options = {.frames_per_send = 1})
      : match(std::move(plan), options, now) {}
  explicit Rig(const MatchOrder& order) : Rig(sprint_plan(order)) {}

  Player& enter(Entrant entrant, Mode mode = Mode::confirm) {
    entrant.light = mode == Mode::light;
    entrant.predicts = mode != Mode::confirm;
    return connect(players.emplace_back(mode), std::move(entrant));
  }
  Player& join(int seat, Mode mode = Mode::confirm) {
    return enter({.ticket = "ticket-" + std::to_string(seat)}, mode);
  }
  Player& watch(Mode mode = Mode::confirm) { return enter({.spectator = true}, mode); }

  void cut(Player& player) {
    match.drop(*player.wire);
    player.silent = true;
  }
  /// The same client, on a new connection.
  void rejoin(Player& player) {
    REQUIRE(player.client.reconnect());
    player.wire = std::make_shared<Wire>();
    player.silent = false;
    const Welcome& welcome = player.client.welcome();
    connect(player, {.ticket = welcome.ticket, .spectator = welcome.spectator});
  }

  /// Carries bytes both ways, and does the host's work, until nothing more moves.
  void settle() {
    back_end.run(now);
    for (Player& player : players) {
      while (!player.silent && exchange(player)) {
      }
    }
  }

  /// Moves the clock to the next deadline.
  void tick() {
    settle();
    const bool waits_for_host = match.phase() >= Match::Phase::finishing;
    now = waits_for_host ? now + frame_period : std::max(now, match.deadline().value());
    back_end.run(now);
    match.advance(now);
    settle();
  }
  void run_to(std::uint32_t frame) {
    while (match.phase() != Match::Phase::over && match.closed_frames() < frame) tick();
  }
  void run_to_end() { run_to(UINT32_MAX); }
  void say(const Player& player, const Message& message) {
    match.receive(*player.wire, message, now);
  }

  [[nodiscard]] auto count(MatchEvent::Kind kind) const {
    return std::ranges::count(events, kind, &MatchEvent::kind);
  }
  /// Without their sequence numbers, which a replay does not keep.
  [[nodiscard]] std::vector<AppliedInput> recorded_inputs() const {
    std::vector<AppliedInput> inputs;
    for (const RecordedInput& input : inputs_in(records))
      inputs.push_back({input.frame, input.asked_frame, input.input});
    return inputs;
  }
  [[nodiscard]] std::vector<SeatNote> recorded_notes(SeatNote::Kind kind) const {
    std::vector<SeatNote> notes;
    for (const ReplayRecord& record : records) {
      if (const auto* frames = std::get_if<ReplayFrames>(&record)) {
        std::ranges::copy_if(frames->notes, std::back_inserter(notes),
                             [&](const SeatNote& note) { return note.kind == kind; });
      }
    }
    return notes;
  }

  /// The server, the replay and these clients all ended on the same bits.
  void check_agreement(std::initializer_list<const Client*> clients) const {
    const Verification verification = verify_replay(encode_replay(records), {.any_signer = true});
    CHECK(verification.verdict == Verdict::holds);
    CHECK(verification.hash == match.end().hash);
    for (const Client* client : clients) {
      INFO(client->error().message());
      REQUIRE(client->phase() == Client::Phase::ended);
      CHECK(client->race()->hash() == match.end().hash);
      CHECK(client->stats().desyncs == 0);
      if (client->stats().snapshots > 0) continue;
      // The result has a hash of its own, which may overtake the last of the others.
      CHECK(client->stats().hashes_checked >= match.end().frames / frames_per_hash);
    }
  }

  Instant now;
  Match match;
  std::deque<Player> players;
  BackEnd back_end{match};
  std::vector<MatchEvent>& events = match.output.events;
  std::vector<ReplayRecord>& records = match.output.records;

 private:
  Player& connect(Player& player, Entrant entrant) {
    player.client.take_output();
    entrant.link = player.wire;
    if (const auto rejection = match.join(entrant, now)) player.wire->refuse(*rejection);
    read(player);
    return player;
  }

  void read(Player& player) const {
    player.client.receive(std::exchange(player.wire->unread, {}));
    const double now_s = to_seconds(now.time_since_epoch());
    player.plays ? player.bot.update(now_s) : player.client.update(now_s);
  }

  bool exchange(Player& player) {
    read(player);
    MessageReader reader;
    reader.feed(player.client.take_output());
    while (const std::optional<Message> message = samples::must(reader.next()))
      say(player, *message);
    back_end.run(now);
    return !player.wire->unread.empty();
  }
};

}  // namespace pitwall::rig
