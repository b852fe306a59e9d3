#pragma once

#include "server/match/frame_clock.hpp"
#include "server/match/lobby.hpp"
#include "server/match/lockstep.hpp"

namespace pitwall {

/// Something that logs and metrics may want to know.
struct MatchEvent {
  enum class Kind { joined, dropped, left, expelled, late_input, desync, started };
  Kind kind;
  std::uint8_t seat = 0;
  std::uint32_t frame = 0;
  std::string detail;
};

/// One match from lobby to result: events and time in, messages and replay records out. Its host
/// calls `advance` at each `deadline()`, and does the slow work that two of the phases wait for.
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
  /// How long an unpaced frame waits for a player.
  static constexpr Duration patience = std::chrono::seconds(1);

  Match(MatchPlan plan, Instant now);

  /// The caller passes a rejection on to the client.
  std::optional<Rejection> join(const Entrant& entrant);
  /// Links that hold no seat are ignored, here and in the next two.
  void receive(const Link& link, const Message& message);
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
  /// Null unless the race has begun.
  [[nodiscard]] const Race* race() const { return began_ ? &lockstep_->race() : nullptr; }
  /// From `sealing` on.
  [[nodiscard]] const MatchEnd& end() const { return end_; }
  std::vector<MatchEvent> take_events();
  /// A match that never began has none.
  std::vector<ReplayRecord> take_records();

 private:
  /// How far one connection has come.
  struct Progress {
    bool loaded = false;
    std::uint32_t frames_sent = 0;
    std::uint32_t decided_before = 0;
    bool lagging = false;  ///< Unpaced frames do not wait for it until it has caught up.
    bool desynced = false;
  };

  MaybeError handle(std::uint8_t seat, const Message& message);
  void mark_loaded(std::uint8_t seat, std::uint64_t hash);
  void mark_desynced(std::uint8_t seat, std::uint32_t frame);
  void vacate(std::uint8_t seat, MatchEvent::Kind why, std::string detail = {});
  void close_lobby();
  void start(Instant now);
  Duration close_frame(Instant now);
  void send_frames(std::uint8_t seat);
  [[nodiscard]] bool all_loaded() const;
  [[nodiscard]] bool awaits(std::uint8_t seat) const;
  [[nodiscard]] std::uint32_t frame() const { return began_ ? lockstep_->race().frame() : 0; }

  Phase phase_ = Phase::lobby;
  Lobby lobby_;
  Lineup lineup_;
  std::vector<Progress> progress_;
  std::optional<Lockstep> lockstep_;
  bool began_ = false;
  Instant wait_began_;
  FrameClock clock_;
  MatchEnd end_;
  std::vector<MatchEvent> events_;
};

}  // namespace pitwall
