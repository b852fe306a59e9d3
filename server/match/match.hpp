#pragma once

#include "server/match/answer_log.hpp"
#include "server/match/frame_clock.hpp"
#include "server/match/lobby.hpp"
#include "server/match/match_event.hpp"
#include "server/match/peer.hpp"
#include "server/match/saved_states.hpp"

namespace pitwall {

/// One match from lobby to result: events and time in, messages and replay records out. Its host
/// calls `advance` at each `deadline()`, and does the slow work that two of the phases wait for.
///
/// match.cpp has what it does as time passes, match_clients.cpp what it does when its clients act,
/// and match_feeds.cpp what it sends them.
class Match {
 public:
  enum class Phase {
    lobby,
    building,  ///< The host builds `lineup()` and calls `install`.
    loading,
    running,
    sealing,  ///< The host stores the last records and calls `announce`.
    over,
  };

  Match(MatchPlan plan, MatchOptions options, Instant now);

  /// Why `join` would refuse it now. `car` is one that it has yet to send.
  [[nodiscard]] std::optional<Rejection> screen(const Entrant& entrant,
                                                const std::optional<ContentRef>& car = {}) const;
  /// The caller passes a rejection on to the client.
  std::optional<Rejection> join(const Entrant& entrant);
  /// Links that have not joined are ignored, here and in the next three.
  void receive(const Link& link, const Message& message, Instant arrived);
  void receive(const Datagram& datagram, Instant arrived);
  void drop(const Link& link);
  /// Turns away a client that broke the protocol. Its car races on.
  void expel(const Link& link, const Error& fault);

  void install(Result<Race> race, Instant now);
  void abort(const std::string& reason);
  void announce();

  /// When there is next something to do. It may have passed.
  [[nodiscard]] std::optional<Instant> deadline() const;
  /// Does that one thing, if it is due. If it closed a frame, gives how late a paced one was.
  std::optional<Duration> advance(Instant now);

  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] const Lobby& lobby() const { return lobby_; }
  [[nodiscard]] const Lineup& lineup() const { return lineup_; }
  [[nodiscard]] std::uint32_t spectators() const;
  [[nodiscard]] std::uint32_t players_on_datagrams(Instant now) const;
  /// Null unless the race has begun.
  [[nodiscard]] const Race* race() const { return began_ ? &lockstep_->race() : nullptr; }
  /// From `sealing` on.
  [[nodiscard]] const MatchEnd& end() const { return end_; }

  /// Once it is over, by seat: the receipts and refusals that may not have reached the player.
  [[nodiscard]] const std::vector<std::vector<Packet>>& missed_answers() const {
    return missed_answers_;
  }

  /// The host sends these and clears the list, which keeps its room.
  std::vector<Datagram>& datagrams() { return datagrams_; }
  std::vector<MatchEvent> take_events();
  std::vector<PartedStates> take_parted_states();
  /// A match that never began has none.
  std::vector<ReplayRecord> take_records();

 private:
  /// What outlasts a seat's connections.
  struct SeatMemory {
    AnswerLog answers;
    bool state_compared = false;
  };

  void end_lobby();
  void close_lobby();
  void start(Instant now);
  Duration close_frame(Instant now);
  void answer_inputs(const Lockstep::Closed& closed);
  void watch_peers();
  [[nodiscard]] bool all_loaded() const;
  [[nodiscard]] bool awaits(const MatchPeer& peer) const;

  MatchPeer* find(const Link& link);
  void welcome(const Entrant& entrant, std::optional<std::uint8_t> seat);
  MaybeError handle(MatchPeer& peer, const Message& message, Instant arrived);
  MaybeError serve_content(MatchPeer& peer, const ContentRequest& request);
  static MaybeError answer_keep_alive(MatchPeer& peer, Instant arrived);
  void mark_loaded(MatchPeer& peer, const Loaded& loaded, Instant now);
  MaybeError hear(MatchPeer& peer, const Inputs& inputs, Instant arrived);
  MaybeError take_inputs(MatchPeer& peer, const Inputs& inputs, Instant arrived);
  void mark_desynced(MatchPeer& peer, std::uint32_t frame);
  void turn_away(MatchPeer& peer, const Error& fault);
  void dismiss(MatchPeer& peer, MatchEvent::Kind why, std::string detail = {});
  void sweep();

  [[nodiscard]] Feed::Offer offer_for(const MatchPeer& peer, Instant now) const;
  void feed(MatchPeer& peer, Instant now);
  void send_state(MatchPeer& peer, Feed::Offer offer);
  MaybeError take_own_state(MatchPeer& peer, const StateChunk& chunk);
  void mark_restored(MatchPeer& peer, const Restored& restored);
  void answer(std::uint8_t seat, const Message& message);

  [[nodiscard]] std::uint32_t frame() const { return began_ ? lockstep_->race().frame() : 0; }
  [[nodiscard]] bool paced() const { return lobby_.plan().pace == Pace::real; }

  Phase phase_ = Phase::lobby;
  Lobby lobby_;
  MatchOptions options_;
  std::uint32_t delay_frames_;
  Lineup lineup_;
  std::vector<MatchPeer> peers_;
  std::vector<SeatMemory> memories_;
  std::optional<Lockstep> lockstep_;
  SavedStates states_;
  bool began_ = false;
  Instant wait_began_;
  FrameClock clock_;
  std::uint32_t fed_frames_ = 0;
  MatchEnd end_;
  std::vector<std::vector<Packet>> missed_answers_;
  std::vector<Datagram> datagrams_;
  std::vector<MatchEvent> events_;
  std::vector<PartedStates> parted_states_;
};

}  // namespace pitwall
