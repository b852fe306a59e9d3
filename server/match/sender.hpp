#pragma once

#include <bitset>

#include "server/match/batcher.hpp"
#include "server/match/peers.hpp"

namespace pitwall {

/// Sends each peer the released frames, in as few packets as its play allows, and a snapshot when
/// it needs one.
class Sender {
 public:
  Sender(const MatchPlan& plan, const MatchOptions& options, Peers& peers, Relay& relay,
         Batcher& batcher, MatchOutput& output);

  /// Clients of an earlier process may have every frame that has closed.
  void go_on() { offered_ = relay_.open_frame(); }
  /// Takes its hashes and its snapshots.
  void accept(BatchResult& result);
  /// To each peer whose turn it is.
  void send_due(Instant now);
  void send(MatchPeer& peer, Instant now);
  /// The result is no secret any more, so a spectator who was kept behind gets the rest at once.
  void send_rest(std::uint32_t end);

  /// The peer may have the frames before this one.
  [[nodiscard]] std::uint32_t end_for(const MatchPeer& peer) const;

 private:
  [[nodiscard]] bool is_due(const MatchPeer& peer, Instant now) const;
  [[nodiscard]] bool is_delayed(const MatchPeer& peer) const {
    return !peer.seat && delay_frames_ > 0;
  }
  [[nodiscard]] Feed::Offer offer_for(const MatchPeer& peer, Instant now) const;
  const EncodedState* current_state(const MatchPeer& peer);
  const EncodedState* past_state(MatchPeer& peer, Feed::Offer& offer) const;
  void send_state(MatchPeer& peer, const EncodedState& state, Feed::Offer offer);
  [[nodiscard]] bool compares_state(const MatchPeer& peer) const;

  const MatchOptions& options_;
  Peers& peers_;
  Relay& relay_;
  Batcher& batcher_;
  MatchOutput& output_;
  const bool paced_;
  const std::uint32_t delay_frames_;
  const std::uint32_t frames_per_saved_state_;
  std::uint32_t offered_ = 0;  ///< No client has this frame, or any later.
  std::optional<EncodedState> current_;
  std::deque<EncodedState> past_;
  std::bitset<max_seats> compared_seats_;  ///< Those whose state after a desync has been asked for.
};

}  // namespace pitwall
