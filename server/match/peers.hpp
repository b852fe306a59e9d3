#pragma once

#include "server/match/answer_log.hpp"
#include "server/match/lobby.hpp"
#include "server/match/match_output.hpp"
#include "server/match/options.hpp"
#include "server/match/peer.hpp"
#include "server/match/relay.hpp"

namespace pitwall {

/// A match's connections: how they come and go, and the answers that each seat is owed.
class Peers {
 public:
  /// So that a client in a lobby, too, knows within 2 s that its server has fallen silent.
  static constexpr std::uint32_t keep_alive_ms = 800;

  Peers(Lobby& lobby, Relay& relay, const MatchOptions& options, MatchOutput& output);

  /// Welcomes one whom the lobby lets in. `setup` is null until the race is built.
  void admit(const Entrant& entrant, const MatchSetup* setup);
  /// Null if it has not joined.
  MatchPeer* find(const Link& link);
  /// It stays in the list until `remove_dismissed`.
  void dismiss(MatchPeer& peer, MatchEvent::Kind why, std::string detail = {});
  /// Dismisses one that broke the protocol.
  void turn_away(MatchPeer& peer, const Error& fault);
  void remove_dismissed();
  /// Call it after each frame. It notes round trips, and drops those who have fallen silent.
  void watch();
  /// Sends each the result and closes its link. Gives, by seat, the receipts and refusals that may
  /// not have reached the player.
  std::vector<std::vector<Packet>> close_all(const MatchEnd& end);

  void tell_all(const Message& message) const;
  /// Closes each link, with no word of a result and no note in the replay.
  void hang_up();

  /// Sends a receipt or a refusal, and keeps it to send again after a drop.
  void answer(std::uint8_t seat, const Message& message);
  void acknowledge_answers(std::uint8_t seat, std::uint32_t next_receipt) {
    answers_[seat].acknowledge(next_receipt);
  }

  [[nodiscard]] bool all_loaded() const;
  [[nodiscard]] std::uint32_t spectators() const {
    return static_cast<std::uint32_t>(list_.size()) - lobby_.connected();
  }
  [[nodiscard]] std::span<MatchPeer> all() { return list_; }
  [[nodiscard]] std::span<const MatchPeer> all() const { return list_; }

 private:
  void welcome(const Entrant& entrant, std::optional<std::uint8_t> seat, const MatchSetup* setup);
  /// Tells these who is in the lobby, unless it has closed.
  void tell_roster(std::span<const MatchPeer> peers) const;

  Lobby& lobby_;
  Relay& relay_;
  const MatchOptions& options_;
  MatchOutput& output_;
  std::vector<MatchPeer> list_;
  std::vector<AnswerLog> answers_;  ///< By seat.
};

}  // namespace pitwall
