#include "server/match/peer_receiver.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {
namespace {

/// Room for all that a client has sent while the server was paused for minutes.
constexpr std::uint32_t max_recent_load = 4096;
/// A refusal is answered, recorded and counted.
constexpr std::uint32_t load_per_refusal = 8;
/// A client that lacks no more frames is sent those, and misses no event.
constexpr std::uint32_t max_frames_in_place_of_snapshot = 2 * frames_per_second;
constexpr std::size_t max_quoted_bytes = 200;

MaybeError answer_keep_alive(MatchPeer& peer, Instant arrived) {
  // No frames pass in a lobby to pay load off, so only one that comes too soon counts.
  const std::optional<Instant> last = std::exchange(peer.last_keep_alive, arrived);
  if (last && arrived - *last < std::chrono::milliseconds(Peers::keep_alive_ms / 2)) {
    ++peer.recent_load;
  }
  if (peer.recent_load > max_recent_load) return Error{"KeepAlive", "far too many"};
  peer.feed.link().tell(KeepAlive{});
  return std::nullopt;
}

}  // namespace

void PeerReceiver::open(std::span<const Content> content, std::uint64_t initial_hash) {
  content_ = content;
  initial_hash_ = initial_hash;
}

void PeerReceiver::receive(const Link& link, const Message& message, Instant arrived) {
  MatchPeer* peer = peers_.find(link);
  if (peer == nullptr) return;
  if (const MaybeError fault = handle(*peer, message, arrived)) peers_.turn_away(*peer, *fault);
  peers_.remove_dismissed();
}

void PeerReceiver::receive(const Datagram& datagram, Instant arrived) {
  const std::optional<std::uint64_t> connection = claimed_connection(datagram.bytes);
  for (MatchPeer& peer : peers_.all()) {
    DatagramPath* path = peer.feed.path();
    if (path == nullptr || path->connection() != connection || !peer.loaded) continue;
    const std::optional<Inputs> inputs = path->open(datagram, arrived, output_.datagrams);
    if (const MaybeError fault = inputs ? hear(peer, *inputs, arrived) : std::nullopt) {
      peers_.turn_away(peer, *fault);
      peers_.remove_dismissed();
    }
    return;
  }
}

MaybeError PeerReceiver::handle(MatchPeer& peer, const Message& message, Instant arrived) {
  const bool may_load = !content_.empty() && !peer.loaded;
  if (const auto* inputs = std::get_if<Inputs>(&message); inputs && peer.loaded && relay_.began()) {
    ++peer.recent_load;
    return hear(peer, *inputs, arrived);
  }
  if (const auto* request = std::get_if<ContentRequest>(&message); request && may_load) {
    return serve_content(peer, *request);
  }
  if (const auto* chunk = std::get_if<StateChunk>(&message); chunk && peer.restoring) {
    return take_own_state(peer, *chunk);
  }
  if (std::holds_alternative<KeepAlive>(message)) return answer_keep_alive(peer, arrived);
  if (const auto* loaded = std::get_if<Loaded>(&message); loaded && may_load) {
    mark_loaded(peer, *loaded, arrived);
  } else if (const auto* restored = std::get_if<Restored>(&message); restored && peer.restoring) {
    mark_restored(peer, *restored);
  } else if (std::holds_alternative<Leave>(message)) {
    peer.feed.link().close();
    peers_.dismiss(peer, MatchEvent::Kind::left);
    if (relay_.began() && peer.seat) relay_.quit(*peer.seat);
  } else {
    return Error{std::string(message_name(message)), "came out of turn"};
  }
  return std::nullopt;
}

MaybeError PeerReceiver::serve_content(MatchPeer& peer, const ContentRequest& request) {
  Result<ContentChunk> chunk = serve_chunk(request, content_);
  if (!chunk) return chunk.error();
  std::uint64_t all_bytes = 0;
  for (const Content& content : content_) all_bytes += content.ref().size;
  peer.content_bytes += chunk->bytes.size();
  if (peer.content_bytes > 2 * all_bytes) {
    return Error{"ContentRequest", "asks for it all a third time"};
  }
  peer.progress_frame = relay_.open_frame();
  peer.feed.link().tell(*std::move(chunk));
  return std::nullopt;
}

void PeerReceiver::mark_loaded(MatchPeer& peer, const Loaded& loaded, Instant now) {
  const std::uint32_t end = sender_.end_for(peer);
  peer.loaded = true;
  peer.ahead = loaded.frames_received > relay_.open_frame();
  peer.progress_frame = relay_.open_frame();
  peer.feed.start_at(std::min(loaded.frames_received, end));
  if (end - peer.feed.sent() > max_frames_in_place_of_snapshot) {
    peer.need = MatchPeer::Need::state_to_join;
  }
  if (!peer.light && loaded.hash != initial_hash_) mark_desynced(peer, 0);
  if (relay_.began()) sender_.send(peer, now);
}

MaybeError PeerReceiver::hear(MatchPeer& peer, const Inputs& inputs, Instant arrived) {
  const std::uint32_t acknowledged = peer.feed.acknowledged();
  if (const std::optional<Duration> trip = peer.feed.hear(inputs, arrived)) {
    peer.round_trip = std::min(*trip, peer.round_trip.value_or(*trip));
  }
  if (peer.feed.acknowledged() > acknowledged) peer.progress_frame = relay_.open_frame();
  if (peer.seat) peers_.acknowledge_answers(*peer.seat, inputs.next_receipt);
  peer.decided_before = inputs.before_frame;
  if (peer.decided_before > relay_.open_frame()) peer.lagging = false;
  for (const FrameHash& claim : inputs.hashes) {
    if (claim.frame >= peer.trusted_from && relay_.log.contradicts(claim)) {
      mark_desynced(peer, claim.frame);
    }
  }
  return take_inputs(peer, inputs, arrived);
}

MaybeError PeerReceiver::take_inputs(MatchPeer& peer, const Inputs& inputs, Instant arrived) {
  if (!peer.seat && !inputs.inputs.empty()) return Error{"Inputs", "a spectator has none"};
  for (const AskedInput& input : inputs.inputs) {
    if (peer.recent_load > max_recent_load) break;
    if (input.sequence != relay_.next_sequence(*peer.seat)) continue;
    if (input.action == Action::quit) return Error{"Inputs", "quit is the server's: send Leave"};
    const std::optional<RefusalReason> refusal =
        relay_.ask(*peer.seat, input, inputs.seat == peer.seat, arrived);
    if (!refusal) continue;
    peer.recent_load += load_per_refusal;
    output_.events.push_back({MatchEvent::Kind::refused_input, peer.seat, relay_.open_frame(),
                              std::string(refusal_name(*refusal))});
  }
  if (peer.recent_load > max_recent_load) return Error{"Inputs", "far too many"};
  return std::nullopt;
}

/// Once until it is put right: every later hash follows from the first that differed.
void PeerReceiver::mark_desynced(MatchPeer& peer, std::uint32_t frame) {
  if (peer.need == MatchPeer::Need::state_after_desync || peer.restoring) return;
  peer.need = MatchPeer::Need::state_after_desync;
  output_.events.push_back({MatchEvent::Kind::desync, peer.seat, frame});
  if (peer.seat) relay_.note(*peer.seat, SeatNote::Kind::desynced);
}

MaybeError PeerReceiver::take_own_state(MatchPeer& peer, const StateChunk& chunk) {
  if (chunk.bytes.empty() || peer.state_bytes + chunk.bytes.size() > StateChunk::max_size) {
    return Error{"StateChunk", "is more than a snapshot holds"};
  }
  peer.state_bytes += chunk.bytes.size();
  if (peer.compared_state.empty()) return std::nullopt;
  Result<std::optional<Bytes>> whole = peer.own_state.accept(chunk);
  if (!whole) return whole.error();
  if (*whole) {
    output_.parted_states.push_back(
        {*peer.seat, *peer.restoring, **std::move(whole), std::exchange(peer.compared_state, {})});
  }
  return std::nullopt;
}

void PeerReceiver::mark_restored(MatchPeer& peer, const Restored& restored) {
  peer.restoring.reset();
  peer.compared_state = {};
  peer.own_state = {};
  if (restored.refusal.empty()) return;
  output_.events.push_back({.kind = MatchEvent::Kind::refused_snapshot,
                            .seat = peer.seat,
                            .frame = relay_.open_frame(),
                            .detail = restored.detail.substr(0, max_quoted_bytes),
                            .code = restored.refusal.substr(0, max_quoted_bytes)});
}

}  // namespace pitwall
