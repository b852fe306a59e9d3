#include <algorithm>
#include <utility>

#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/match/match.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_quoted_bytes = 200;

/// Each snapshot waits twice as long as the last, so that a liar costs next to nothing.
std::uint32_t next_resync_frame(const MatchPeer& peer) {
  if (peer.resyncs == 0) return 0;
  return peer.trusted_from + (std::uint32_t{frames_per_second} << std::min(peer.resyncs - 1, 16U));
}

}  // namespace

Feed::Offer Match::offer_for(const MatchPeer& peer, Instant now) const {
  return {.lockstep = *lockstep_,
          .end = peer.seat ? frame() : frame() - std::min(frame(), delay_frames_),
          .next_sequence = peer.seat ? lockstep_->queue(*peer.seat).next_sequence() : 0,
          .now = now,
          .due = paced() ? std::optional(clock_.due()) : std::nullopt};
}

void Match::feed(MatchPeer& peer, Instant now) {
  if (!peer.loaded) return;
  const Feed::Offer offer = offer_for(peer, now);
  if (peer.need != MatchPeer::Need::nothing) send_state(peer, offer);
  // A datagram must not overtake the snapshot.
  peer.feed.send(offer, peer.restoring.has_value(), datagrams_);
}

void Match::send_state(MatchPeer& peer, Feed::Offer offer) {
  const bool desync = peer.need == MatchPeer::Need::state_after_desync;
  if (desync && offer.end < next_resync_frame(peer)) return;
  const SavedStates::State* state = states_.newest_within(*lockstep_, offer.end);
  const bool usable = state != nullptr && state->frame >= peer.feed.sent();
  // Without one, a newcomer runs the frames, and one who differs waits for the next.
  if (usable || !desync) peer.need = MatchPeer::Need::nothing;
  if (!usable) return;
  if (desync) {
    // So that it has a state of its own on that frame, to compare.
    offer.end = state->frame;
    peer.feed.stream_all(offer);
    ++peer.resyncs;
    events_.push_back({MatchEvent::Kind::resync, peer.seat, state->frame});
  }
  if (desync && peer.seat && !std::exchange(memories_[*peer.seat].state_compared, true)) {
    peer.compared_state = encode_snapshot(lockstep_->race().labelled_snapshot());
  }
  const StateChunk head{.frame = state->frame,
                        .present = state->present,
                        .next_applied = peer.seat ? lockstep_->queue(*peer.seat).next_applied() : 0,
                        .after_desync = desync};
  for (StateChunk& chunk : split_state(head, peer.light ? ByteView() : state->snapshot)) {
    peer.feed.link().tell(std::move(chunk));
  }
  peer.feed.start_at(state->frame);
  peer.restoring = peer.trusted_from = state->frame;
}

MaybeError Match::take_own_state(MatchPeer& peer, const StateChunk& chunk) {
  if (chunk.bytes.empty() || peer.state_bytes + chunk.bytes.size() > StateChunk::max_size) {
    return Error{"StateChunk", "is more than a snapshot holds"};
  }
  peer.state_bytes += chunk.bytes.size();
  if (peer.compared_state.empty()) return std::nullopt;
  Result<std::optional<Bytes>> whole = peer.own_state.accept(chunk);
  if (!whole) return whole.error();
  if (*whole) {
    parted_states_.push_back(
        {*peer.seat, *peer.restoring, **std::move(whole), std::exchange(peer.compared_state, {})});
  }
  return std::nullopt;
}

void Match::mark_restored(MatchPeer& peer, const Restored& restored) {
  peer.restoring.reset();
  peer.compared_state = {};
  peer.own_state = {};
  if (restored.refusal.empty()) return;
  events_.push_back({MatchEvent::Kind::refused_snapshot, peer.seat, frame(),
                     (restored.refusal + ": " + restored.detail).substr(0, max_quoted_bytes)});
}

void Match::answer(std::uint8_t seat, const Message& message) {
  const Packet packet = memories_[seat].answers.add(message);
  const auto peer = std::ranges::find(peers_, std::optional(seat), &MatchPeer::seat);
  if (peer != peers_.end()) peer->feed.link().send(packet);
}

}  // namespace pitwall
