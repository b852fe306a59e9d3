#pragma once

#include "server/match/peer_receiver.hpp"

namespace pitwall {

/// One match from lobby to result, without its physics: events and time in, and out go messages,
/// journal entries, batches to simulate and replay records. Its host calls `advance` at each
/// `deadline()`, and does all that is slow.
class Match {
 public:
  enum class Phase {
    lobby,
    building,  ///< The host makes a `MatchSimulation` of `lineup()`, and calls `install`.
    loading,
    running,
    finishing,  ///< The clock has stopped, and the simulation has its last batch.
    sealing,    ///< The host stores the last records and calls `announce`.
    over,
  };

  Match(MatchPlan plan, const MatchOptions& options, Instant now);

  /// Why `join` would refuse it now. `car` is one that it has yet to send.
  [[nodiscard]] std::optional<Rejection> screen(const Entrant& entrant,
                                                const std::optional<ContentRef>& car = {}) const;
  /// The caller passes a rejection on to the client.
  std::optional<Rejection> join(const Entrant& entrant, Instant now);
  /// Links that have not joined are ignored, here and in the next three.
  void receive(const Link& link, const Message& message, Instant arrived);
  void receive(const Datagram& datagram, Instant arrived);
  void drop(const Link& link);
  /// Turns away a client that broke the protocol. Its car races on.
  void expel(const Link& link, const Error& fault);

  /// Takes what the new simulation gave for an empty batch.
  void install(Result<BatchResult> first, Instant now);
  /// The host writes these in order, and tells `journalled` the `end` of each.
  std::vector<JournalEntry> take_journal() { return relay_.journal.take_entries(); }
  void journalled(std::uint32_t end, Instant now);
  /// No frame waits for the journal any more.
  void lose_journal(const std::string& why, Instant now);
  /// The host runs it through the simulation, and hands the result to `accept`.
  std::optional<Batch> take_batch();
  void accept(BatchResult result, Instant now);
  /// The frames that have closed are simulated first, if that is quick.
  void abort(const std::string& reason, Instant now);
  /// Aborts it where the simulation last stood, and asks no more of that.
  void abandon(const std::string& reason);
  void announce();
  /// Closes the lobby as its deadline would, if a player is there.
  void end_wait(Instant now) {
    if (phase_ == Phase::lobby && lobby_.connected() > 0) end_lobby(now);
  }

  /// When there is next something to do. It may have passed.
  [[nodiscard]] std::optional<Instant> deadline() const;
  /// Does that one thing, if it is due. If it closed a frame, gives how late a paced one was.
  std::optional<Duration> advance(Instant now);

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] const Lobby& lobby() const { return lobby_; }
  [[nodiscard]] const Lineup& lineup() const { return lineup_; }
  [[nodiscard]] std::uint32_t spectators() const { return peers_.spectators(); }
  [[nodiscard]] std::uint32_t players_on_datagrams(Instant now) const;
  [[nodiscard]] bool began() const { return relay_.began(); }
  [[nodiscard]] std::uint32_t closed_frames() const { return relay_.open_frame(); }
  [[nodiscard]] std::uint32_t simulated_frames() const { return batcher_.simulated(); }
  /// The result from `sealing` on. Before that, how the race stood a few frames ago.
  [[nodiscard]] const MatchEnd& end() const { return ending_.end; }
  /// Once it is over, by seat: the receipts and refusals that may not have reached the player.
  [[nodiscard]] const std::vector<std::vector<Packet>>& missed_answers() const {
    return missed_answers_;
  }

  MatchOutput output;

 private:
  void enter(Phase phase, Instant now);
  void end_lobby(Instant now);
  void close_lobby(Instant now);
  void start(Instant now);
  std::optional<Duration> run(Instant now);
  Duration close_frame(Instant now);
  void report(std::span<const ClosedInput> inputs);
  void check_lag(Instant now);
  void stop_clock(const std::string& reason, std::uint32_t end, Instant now);
  void seal();
  [[nodiscard]] bool awaits(const MatchPeer& peer) const;
  [[nodiscard]] bool paced() const { return lobby_.plan().pace == Pace::real; }

  const MatchOptions options_;
  Lobby lobby_;
  Relay relay_{lobby_.size(), options_.max_presses_per_s};
  Batcher batcher_{relay_, lobby_.plan().rounds};
  Peers peers_{lobby_, relay_, options_, output};
  Sender sender_{lobby_.plan(), options_, peers_, relay_, batcher_, output};
  PeerReceiver receiver_{peers_, relay_, sender_, output};

  Phase phase_ = Phase::lobby;
  Instant phase_began_;
  Instant simulated_at_;  ///< When the last frame came back. An unpaced one is sent only then.
  Lineup lineup_;
  std::vector<ReplayRecord> replay_head_;  ///< Until the race begins.
  Ending ending_;
  std::string abort_reason_;
  std::vector<std::vector<Packet>> missed_answers_;
};

}  // namespace pitwall
