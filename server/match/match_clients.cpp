#include <algorithm>
#include <utility>

#include "server/match/match.hpp"

namespace pitwall {
namespace {

/// Room for all that a client has sent while the server was paused for minutes.
constexpr std::uint32_t max_recent_load = 4096;
/// A refusal is answered, recorded and counted.
constexpr std::uint32_t load_per_refusal = 8;
/// A client that lacks no more frames is sent those, and misses no event.
constexpr std::uint32_t max_frames_in_place_of_snapshot = 2 * frames_per_second;
/// Well within the half minute for which the strictest proxies keep an idle stream.
constexpr std::uint32_t keep_alive_ms = 5000;

SeatNote::Kind note_of_departure(MatchEvent::Kind why) {
  if (why == MatchEvent::Kind::left) return SeatNote::Kind::left;
  return why == MatchEvent::Kind::expelled ? SeatNote::Kind::expelled : SeatNote::Kind::dropped;
}

}  // namespace

std::optional<Rejection> Match::screen(const Entrant& entrant,
                                       const std::optional<ContentRef>& car) const {
  if (phase_ >= Phase::sealing) return match_is_over();
  if (!entrant.spectator) return lobby_.screen(entrant, car);
  if (spectators() < lobby_.plan().max_spectators) return std::nullopt;
  return Rejection{"full",
                   "the match has its limit of " + std::to_string(spectators()) + " spectators"};
}

std::optional<Rejection> Match::join(const Entrant& entrant) {
  const auto car = entrant.car ? std::optional(entrant.car->content.ref()) : std::nullopt;
  if (std::optional<Rejection> rejection = screen(entrant, car)) return rejection;
  if (entrant.spectator) {
    welcome(entrant, std::nullopt);
    return std::nullopt;
  }
  const std::optional seat = lobby_.admit(entrant);
  if (const auto former = std::ranges::find(peers_, seat, &MatchPeer::seat);
      former != peers_.end()) {
    former->feed.link().refuse({"replaced", "another connection has taken this seat"});
    peers_.erase(former);
    events_.push_back({MatchEvent::Kind::replaced, seat, frame()});
  }
  welcome(entrant, seat);
  for (const Packet& packet : memories_[*seat].answers.all()) entrant.link->send(packet);
  if (began_) lockstep_->recorder().record_note(*seat, SeatNote::Kind::joined);
  if (phase_ == Phase::lobby && !lobby_.first_free_seat()) close_lobby();
  return std::nullopt;
}

void Match::welcome(const Entrant& entrant, std::optional<std::uint8_t> seat) {
  // An unpaced match waits for every message, so UDP would gain it nothing.
  const std::optional<DatagramGrant> grant = paced() ? entrant.datagrams : std::nullopt;
  peers_.push_back({.feed = Feed(entrant.link, grant),
                    .seat = seat,
                    .light = entrant.light,
                    .lagging = began_,
                    .progress_frame = frame()});
  entrant.link->tell(
      Welcome{.match_id = lobby_.plan().id,
              .seat = seat.value_or(RaceEvent::nobody),
              .pace = lobby_.plan().pace,
              .ticket = entrant.ticket,
              .next_sequence = seat && lockstep_ ? lockstep_->queue(*seat).next_sequence() : 0,
              .spectator = !seat,
              .delay_frames = seat ? 0 : delay_frames_,
              .datagrams = grant ? std::optional(grant->offer) : std::nullopt,
              .keep_alive_ms = keep_alive_ms});
  if (lockstep_) entrant.link->tell(lineup_.setup);
  events_.push_back(
      {began_ && seat ? MatchEvent::Kind::rejoined : MatchEvent::Kind::joined, seat, frame()});
}

MatchPeer* Match::find(const Link& link) {
  const auto found = std::ranges::find_if(
      peers_, [&](const MatchPeer& peer) { return &peer.feed.link() == &link; });
  return found == peers_.end() ? nullptr : &*found;
}

void Match::receive(const Link& link, const Message& message, Instant arrived) {
  MatchPeer* peer = find(link);
  if (peer == nullptr || phase_ >= Phase::sealing) return;
  if (const MaybeError fault = handle(*peer, message, arrived)) turn_away(*peer, *fault);
  sweep();
}

void Match::receive(const Datagram& datagram, Instant arrived) {
  if (phase_ != Phase::running) return;
  const std::optional<std::uint64_t> connection = claimed_connection(datagram.bytes);
  for (MatchPeer& peer : peers_) {
    DatagramPath* path = peer.feed.path();
    if (path == nullptr || path->connection() != connection || !peer.loaded) continue;
    const std::optional<Inputs> inputs = path->open(datagram, arrived, datagrams_);
    if (const MaybeError fault = inputs ? hear(peer, *inputs, arrived) : std::nullopt)
      turn_away(peer, *fault);
    return sweep();
  }
}

MaybeError Match::handle(MatchPeer& peer, const Message& message, Instant arrived) {
  const bool may_load = lockstep_ && !peer.loaded;
  if (const auto* inputs = std::get_if<Inputs>(&message); inputs && peer.loaded && began_) {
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
    dismiss(peer, MatchEvent::Kind::left);
    if (began_ && peer.seat) lockstep_->quit(*peer.seat);
  } else {
    return Error{std::string(message_name(message)), "came out of turn"};
  }
  return std::nullopt;
}

MaybeError Match::serve_content(MatchPeer& peer, const ContentRequest& request) {
  Result<ContentChunk> chunk = serve_chunk(request, lineup_.content);
  if (!chunk) return chunk.error();
  std::uint64_t all_bytes = 0;
  for (const Content& content : lineup_.content) all_bytes += content.ref().size;
  peer.content_bytes += chunk->bytes.size();
  if (peer.content_bytes > 2 * all_bytes)
    return Error{"ContentRequest", "asks for it all a third time"};
  peer.progress_frame = frame();
  peer.feed.link().tell(*std::move(chunk));
  return std::nullopt;
}

MaybeError Match::answer_keep_alive(MatchPeer& peer, Instant arrived) {
  // No frames pass in a lobby to pay load off, so only one that comes too soon counts.
  const std::optional<Instant> last = std::exchange(peer.last_keep_alive, arrived);
  if (last && arrived - *last < std::chrono::milliseconds(keep_alive_ms / 2)) ++peer.recent_load;
  if (peer.recent_load > max_recent_load) return Error{"KeepAlive", "far too many"};
  peer.feed.link().tell(KeepAlive{});
  return std::nullopt;
}

void Match::mark_loaded(MatchPeer& peer, const Loaded& loaded, Instant now) {
  const std::uint32_t end = offer_for(peer, now).end;
  peer.loaded = true;
  peer.progress_frame = frame();
  peer.feed.start_at(std::min(loaded.frames_received, end));
  if (end - peer.feed.sent() > max_frames_in_place_of_snapshot)
    peer.need = MatchPeer::Need::state_to_join;
  if (!peer.light && loaded.hash != lockstep_->initial_hash()) mark_desynced(peer, 0);
  if (began_) feed(peer, now);
}

MaybeError Match::hear(MatchPeer& peer, const Inputs& inputs, Instant arrived) {
  const std::uint32_t acknowledged = peer.feed.acknowledged();
  if (const std::optional<Duration> trip = peer.feed.hear(inputs, arrived)) {
    peer.round_trip = std::min(*trip, peer.round_trip.value_or(*trip));
  }
  if (peer.feed.acknowledged() > acknowledged) peer.progress_frame = frame();
  if (peer.seat) memories_[*peer.seat].answers.acknowledge(inputs.next_receipt);
  peer.decided_before = inputs.before_frame;
  if (peer.decided_before > frame()) peer.lagging = false;
  for (const FrameHash& claim : inputs.hashes) {
    if (claim.frame >= peer.trusted_from && lockstep_->contradicts(claim))
      mark_desynced(peer, claim.frame);
  }
  return take_inputs(peer, inputs, arrived);
}

MaybeError Match::take_inputs(MatchPeer& peer, const Inputs& inputs, Instant arrived) {
  if (!peer.seat && !inputs.inputs.empty()) return Error{"Inputs", "a spectator has none"};
  const Duration open_for = std::max(arrived - wait_began_, Duration::zero());
  for (const AskedInput& input : inputs.inputs) {
    if (peer.recent_load > max_recent_load) break;
    if (input.sequence != lockstep_->queue(*peer.seat).next_sequence()) continue;
    if (input.action == Action::quit) return Error{"Inputs", "quit is the server's: send Leave"};
    const std::optional<RefusalReason> refusal =
        lockstep_->ask(*peer.seat, input, inputs.seat == peer.seat, open_for);
    if (!refusal) continue;
    peer.recent_load += load_per_refusal;
    answer(*peer.seat, InputRefused{input.sequence, *refusal});
    events_.push_back(
        {MatchEvent::Kind::refused_input, peer.seat, frame(), std::string(refusal_name(*refusal))});
  }
  if (peer.recent_load > max_recent_load) return Error{"Inputs", "far too many"};
  return std::nullopt;
}

/// Once until it is put right: every later hash follows from the first that differed.
void Match::mark_desynced(MatchPeer& peer, std::uint32_t frame) {
  if (peer.need == MatchPeer::Need::state_after_desync || peer.restoring) return;
  peer.need = MatchPeer::Need::state_after_desync;
  events_.push_back({MatchEvent::Kind::desync, peer.seat, frame});
  if (peer.seat) lockstep_->recorder().record_note(*peer.seat, SeatNote::Kind::desynced);
}

void Match::drop(const Link& link) {
  if (MatchPeer* peer = find(link)) dismiss(*peer, MatchEvent::Kind::dropped);
  sweep();
}

void Match::expel(const Link& link, const Error& fault) {
  if (MatchPeer* peer = find(link)) turn_away(*peer, fault);
  sweep();
}

void Match::turn_away(MatchPeer& peer, const Error& fault) {
  peer.feed.link().refuse({"bad_message", fault.message()});
  dismiss(peer, MatchEvent::Kind::expelled, fault.message());
}

void Match::dismiss(MatchPeer& peer, MatchEvent::Kind why, std::string detail) {
  peer.gone = true;
  events_.push_back({why, peer.seat, frame(), std::move(detail)});
  if (!peer.seat) return;
  lobby_.vacate(*peer.seat, why == MatchEvent::Kind::left);
  if (phase_ == Phase::running)
    lockstep_->recorder().record_note(*peer.seat, note_of_departure(why));
}

void Match::sweep() {
  std::erase_if(peers_, [](const MatchPeer& peer) { return peer.gone; });
}

}  // namespace pitwall
