#pragma once

#include "server/match/sender.hpp"

namespace pitwall {

/// Acts on what a match's peers say, and turns away those who break the protocol.
class PeerReceiver {
 public:
  PeerReceiver(Peers& peers, Relay& relay, Sender& sender, MatchOutput& output)
      : peers_(peers), relay_(relay), sender_(sender), output_(output) {}

  /// From now on peers may load. `content` must outlive this.
  void open(std::span<const Content> content, std::uint64_t initial_hash);
  void receive(const Link& link, const Message& message, Instant arrived);
  void receive(const Datagram& datagram, Instant arrived);

 private:
  MaybeError handle(MatchPeer& peer, const Message& message, Instant arrived);
  MaybeError serve_content(MatchPeer& peer, const ContentRequest& request);
  void mark_loaded(MatchPeer& peer, const Loaded& loaded, Instant now);
  MaybeError hear(MatchPeer& peer, const Inputs& inputs, Instant arrived);
  MaybeError take_inputs(MatchPeer& peer, const Inputs& inputs, Instant arrived);
  void mark_desynced(MatchPeer& peer, std::uint32_t frame);
  MaybeError take_own_state(MatchPeer& peer, const StateChunk& chunk);
  void mark_restored(MatchPeer& peer, const Restored& restored);

  Peers& peers_;
  Relay& relay_;
  Sender& sender_;
  MatchOutput& output_;
  std::span<const Content> content_;
  std::uint64_t initial_hash_ = 0;
};

}  // namespace pitwall
