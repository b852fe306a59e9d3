#pragma once

#include "server/match/intermission.hpp"
#include "server/match/peer_receiver.hpp"

namespace pitwall {

struct RestoredMatch;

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
    gone,  ///< Another process goes on with it.
  };

  Match(MatchPlan plan, const MatchOptions& options, Instant now);
  /// Call it first, on a match with the restored plan. A race waits for its players and counts
  /// down, unless they are all back by `quick_until`. It is aborted if they prove that they saw
  /// more than its journal has, or `after_crash` if they all say so.
  void resume(RestoredMatch restored, bool after_crash, Instant quick_until, Instant now);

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
  /// The host writes these in order, and calls `journalled` for each.
  std::vector<JournalEntry> take_journal() { return relay_.journal.take_entries(); }
  void journalled(Instant now);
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
    if (phase_ == Phase::lobby && !pause_ && lobby_.connected() > 0) end_lobby(now);
  }

  /// Stops it where it is, for another process to go on from its journal. False if it is ending, or
  /// has no journal.
  bool hold(Instant now);
  /// It goes on here after all.
  void release(Instant now);
  /// Once it is held. Clients are told where it has gone, if that is known, and else dial again.
  void leave(const std::optional<Redirect>& to);

  /// When there is next something to do. It may have passed.
  [[nodiscard]] std::optional<Instant> deadline() const;
  /// Does that one thing, if it is due. If it closed a frame, gives how late a paced one was.
  std::optional<Duration> advance(Instant now);

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] bool paused() const { return pause_.has_value(); }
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
  void prepare_race(Instant now);
  void start(Instant now);
  std::optional<Duration> run(Instant now);
  void absorb(BatchResult& result);
  void tell_refusals();
  [[nodiscard]] bool all_back() const;
  void sit_out(Instant now);
  bool judge_those_ahead();
  void refuse_to_resume(const std::string& why);
  void end_pause();
  [[nodiscard]] Instant last_tick(Instant now) const;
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
  std::vector<ReplayRecord> unwritten_;  ///< Until the race begins, or goes on after a pause.
  std::optional<Intermission> pause_;
  bool after_crash_ = false;
  /// Until the players are back: how the replay ends if its journal proves wrong.
  std::optional<Ending> fallback_;
  Ending ending_;
  std::string abort_reason_;
  std::vector<std::vector<Packet>> missed_answers_;
};

}  // namespace pitwall
