#include "server/match/sender.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {
namespace {

/// The most that share a packet to one who shows frames as they come, or whose path loses packets.
constexpr std::uint32_t frames_per_prompt_send = 2;

/// Each snapshot waits twice as long as the last, so that a liar costs next to nothing.
std::uint32_t next_resync_frame(const MatchPeer& peer) {
  if (peer.resyncs == 0) return 0;
  return peer.trusted_from + (std::uint32_t{frames_per_second} << std::min(peer.resyncs - 1, 16U));
}

bool awaits_state(const MatchPeer& peer, std::uint32_t end) {
  return peer.need == MatchPeer::Need::state_to_join ||
         (peer.need == MatchPeer::Need::state_after_desync && end >= next_resync_frame(peer));
}

}  // namespace

Sender::Sender(const MatchPlan& plan, const MatchOptions& options, Peers& peers, Relay& relay,
               Batcher& batcher, MatchOutput& output)
    : options_(options),
      peers_(peers),
      relay_(relay),
      batcher_(batcher),
      output_(output),
      paced_(plan.pace == Pace::real),
      delay_frames_(frames_in(plan.spectator_delay)),
      frames_per_saved_state_(frames_per_saved_state(plan)) {}

void Sender::accept(BatchResult& result) {
  for (const FrameHash& hash : result.hashes) relay_.log.add_hash(hash, offered_);
  current_ = std::move(result.snapshot);
  for (EncodedState& state : result.spectator_states) past_.push_back(std::move(state));
}

void Sender::send_due(Instant now) {
  const std::uint32_t released = relay_.journal.released();
  while (past_.size() > 1 && past_[1].frame + delay_frames_ <= released) past_.pop_front();
  for (MatchPeer& peer : peers_.all()) {
    if (is_due(peer, now)) send(peer, now);
  }
}

bool Sender::is_due(const MatchPeer& peer, Instant now) const {
  const std::uint32_t end = end_for(peer);
  if (awaits_state(peer, end)) return true;
  const std::uint32_t released = relay_.journal.released();
  const bool prompt = !peer.predicts || peer.feed.loses_packets(now);
  const std::uint32_t most = prompt ? std::min(options_.frames_per_send, frames_per_prompt_send)
                                    : options_.frames_per_send;
  if (released - peer.fed_at >= (paced_ ? most : 1)) return true;
  return !relay_.log.inputs_between(peer.feed.sent(), end).empty();
}

std::uint32_t Sender::end_for(const MatchPeer& peer) const {
  const std::uint32_t released = relay_.journal.released();
  return peer.seat ? released : released - std::min(released, delay_frames_);
}

Feed::Offer Sender::offer_for(const MatchPeer& peer, Instant now) const {
  return {
      .log = relay_.log,
      .end = end_for(peer),
      .next_sequence = peer.seat ? relay_.next_sequence(*peer.seat) : 0,
      .now = now,
      .due = paced_ && !relay_.clock.stopped() ? std::optional(relay_.clock.due()) : std::nullopt};
}

void Sender::send(MatchPeer& peer, Instant now) {
  if (!peer.loaded) return;
  Feed::Offer offer = offer_for(peer, now);
  if (awaits_state(peer, offer.end)) {
    const EncodedState* state = is_delayed(peer) ? past_state(peer, offer) : current_state(peer);
    if (state != nullptr) send_state(peer, *state, offer);
    // Frames sent now would put the client past the snapshot that is being made.
    if (state == nullptr && !is_delayed(peer)) return;
  }
  peer.fed_at = relay_.journal.released();
  offered_ = std::max(offered_, offer.end);
  // A datagram must not overtake the snapshot.
  peer.feed.send(offer, peer.restoring.has_value(), output_.datagrams);
}

/// Of the last simulated frame. If there is none that serves, it asks for one.
const EncodedState* Sender::current_state(const MatchPeer& peer) {
  const bool labelled = compares_state(peer);
  if (current_ && current_->frame >= peer.feed.sent() &&
      !(labelled && current_->labelled.empty())) {
    return &*current_;
  }
  batcher_.want_snapshot(labelled ? SnapshotKind::labelled : SnapshotKind::plain);
  return nullptr;
}

/// Without one, a newcomer runs the frames, and one who differs goes no further than the next.
const EncodedState* Sender::past_state(MatchPeer& peer, Feed::Offer& offer) const {
  const std::uint32_t sent = peer.feed.sent();
  if (!past_.empty() && past_.front().frame >= sent && past_.front().frame <= offer.end) {
    return &past_.front();
  }
  if (peer.need == MatchPeer::Need::state_to_join) {
    peer.need = MatchPeer::Need::nothing;
  } else {
    const std::uint32_t spacing = frames_per_saved_state_;
    offer.end = std::min(offer.end, (std::max(sent, 1U) + spacing - 1) / spacing * spacing);
  }
  return nullptr;
}

void Sender::send_state(MatchPeer& peer, const EncodedState& state, Feed::Offer offer) {
  const bool desync = peer.need == MatchPeer::Need::state_after_desync;
  if (compares_state(peer)) {
    compared_seats_.set(*peer.seat);
    peer.compared_state = state.labelled;
  }
  if (desync) {
    // So that it has a state of its own on that frame, to compare.
    offer.end = state.frame;
    peer.feed.stream_all(offer);
    ++peer.resyncs;
    output_.events.push_back({MatchEvent::Kind::resync, peer.seat, state.frame});
  }
  const StateChunk head{
      .frame = state.frame,
      .present = relay_.log.present_before(state.frame),
      .next_applied = peer.seat ? relay_.next_applied(*peer.seat, state.frame) : 0,
      .after_desync = desync};
  for (StateChunk& chunk : split_state(head, peer.light ? ByteView() : state.snapshot)) {
    peer.feed.link().tell(std::move(chunk));
  }
  peer.need = MatchPeer::Need::nothing;
  peer.feed.start_at(state.frame);
  peer.restoring = peer.trusted_from = state.frame;
}

bool Sender::compares_state(const MatchPeer& peer) const {
  return peer.need == MatchPeer::Need::state_after_desync && peer.seat &&
         !compared_seats_[*peer.seat];
}

void Sender::send_rest(std::uint32_t end) {
  for (MatchPeer& peer : peers_.all()) {
    if (!peer.loaded) continue;
    Feed::Offer rest = offer_for(peer, relay_.opened_at());
    rest.end = end;
    peer.feed.stream_all(rest);
  }
}

}  // namespace pitwall
