#include "server/match/peers.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {
namespace {

/// A client's share of messages and refused inputs for each frame.
constexpr std::uint32_t load_per_frame = 16;

SeatNote::Kind note_of_departure(MatchEvent::Kind why) {
  if (why == MatchEvent::Kind::left) return SeatNote::Kind::left;
  return why == MatchEvent::Kind::expelled ? SeatNote::Kind::expelled : SeatNote::Kind::dropped;
}

}  // namespace

Peers::Peers(Lobby& lobby, Relay& relay, const MatchOptions& options, MatchOutput& output)
    : lobby_(lobby),
      relay_(relay),
      options_(options),
      output_(output),
      answers_(lobby.size(), AnswerLog(options.max_repeated_bytes)) {}

void Peers::admit(const Entrant& entrant, const MatchSetup* setup) {
  if (entrant.spectator) return welcome(entrant, std::nullopt, setup);
  const std::optional seat = lobby_.admit(entrant);
  if (const auto former = std::ranges::find(list_, seat, &MatchPeer::seat); former != list_.end()) {
    former->feed.link().refuse({"replaced", "another connection has taken this seat"});
    list_.erase(former);
    output_.events.push_back({MatchEvent::Kind::replaced, seat, relay_.open_frame()});
  }
  welcome(entrant, seat, setup);
  for (const Packet& packet : answers_[*seat].all()) entrant.link->send(packet);
  if (relay_.began()) relay_.note(*seat, SeatNote::Kind::joined);
}

void Peers::welcome(const Entrant& entrant, std::optional<std::uint8_t> seat,
                    const MatchSetup* setup) {
  const MatchPlan& plan = lobby_.plan();
  // An unpaced match waits for every message, so UDP would gain it nothing.
  const std::optional<DatagramGrant> grant =
      plan.pace == Pace::real ? entrant.datagrams : std::nullopt;
  list_.push_back({.feed = Feed(entrant.link, grant),
                   .seat = seat,
                   .light = entrant.light,
                   .predicts = seat && entrant.predicts,
                   .lagging = relay_.began(),
                   .progress_frame = relay_.open_frame()});
  entrant.link->tell(Welcome{.match_id = plan.id,
                             .seat = seat.value_or(RaceEvent::nobody),
                             .pace = plan.pace,
                             .ticket = entrant.ticket,
                             .next_sequence = seat ? relay_.next_sequence(*seat) : 0,
                             .spectator = !seat,
                             .delay_frames = seat ? 0 : frames_in(plan.spectator_delay),
                             .datagrams = grant ? std::optional(grant->offer) : std::nullopt,
                             .keep_alive_ms = keep_alive_ms});
  tell_roster(all().last(seat ? list_.size() : 1));
  if (setup != nullptr) entrant.link->tell(*setup);
  const auto kind = relay_.began() && seat ? MatchEvent::Kind::rejoined : MatchEvent::Kind::joined;
  output_.events.push_back({kind, seat, relay_.open_frame()});
}

void Peers::tell_roster(std::span<const MatchPeer> peers) const {
  const std::optional<Roster> roster = lobby_.roster();
  if (!roster) return;
  const Packet packet = make_packet(*roster);
  for (const MatchPeer& peer : peers) {
    if (!peer.gone) peer.feed.link().send(packet);
  }
}

MatchPeer* Peers::find(const Link& link) {
  const auto found = std::ranges::find_if(
      list_, [&](const MatchPeer& peer) { return &peer.feed.link() == &link; });
  return found == list_.end() ? nullptr : &*found;
}

void Peers::dismiss(MatchPeer& peer, MatchEvent::Kind why, std::string detail) {
  peer.gone = true;
  output_.events.push_back({why, peer.seat, relay_.open_frame(), std::move(detail)});
  if (!peer.seat) return;
  lobby_.vacate(*peer.seat, why == MatchEvent::Kind::left);
  tell_roster(list_);
  if (relay_.began()) relay_.note(*peer.seat, note_of_departure(why));
}

void Peers::turn_away(MatchPeer& peer, const Error& fault) {
  peer.feed.link().refuse({"bad_message", fault.message()});
  dismiss(peer, MatchEvent::Kind::expelled, fault.message());
}

void Peers::remove_dismissed() {
  std::erase_if(list_, [](const MatchPeer& peer) { return peer.gone; });
}

/// Counted in frames, so that a pause of the server is held against nobody.
void Peers::watch() {
  const std::uint32_t frame = relay_.open_frame();
  for (MatchPeer& peer : list_) {
    peer.recent_load -= std::min(peer.recent_load, load_per_frame);
    if (peer.seat && peer.round_trip && frame % frames_per_second == 0) {
      const double seconds = to_seconds(*std::exchange(peer.round_trip, std::nullopt));
      output_.events.push_back({MatchEvent::Kind::round_trip, peer.seat, frame, {}, seconds});
      relay_.note(*peer.seat, SeatNote::Kind::round_trip,
                  static_cast<std::uint32_t>(seconds * 1000));
    }
    const bool owes_nothing =
        peer.loaded ? peer.feed.acknowledged() == peer.feed.sent() : peer.seat.has_value();
    if (owes_nothing || lobby_.plan().pace != Pace::real) peer.progress_frame = frame;
    if (frame - peer.progress_frame > options_.max_silent_frames) {
      peer.feed.link().close();
      dismiss(peer, MatchEvent::Kind::fell_silent);
    }
  }
  remove_dismissed();
}

std::vector<std::vector<Packet>> Peers::close_all(const MatchEnd& end) {
  std::vector<std::vector<Packet>> missed;
  missed.reserve(answers_.size());
  // A link that seems to be up may be dead, and one who is away may come back as a new client.
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    missed.push_back(lobby_.taken(seat) ? answers_[seat].unacknowledged() : answers_[seat].all());
  }
  const Packet result = make_packet(end);
  for (const MatchPeer& peer : std::exchange(list_, {})) {
    peer.feed.link().send(result);
    peer.feed.link().close();
    if (peer.seat) lobby_.vacate(*peer.seat, true);
  }
  return missed;
}

void Peers::tell_all(const Message& message) const {
  const Packet packet = make_packet(message);
  for (const MatchPeer& peer : list_) peer.feed.link().send(packet);
}

void Peers::hang_up() {
  for (const MatchPeer& peer : std::exchange(list_, {})) {
    peer.feed.link().close();
    if (peer.seat) lobby_.vacate(*peer.seat, false);
  }
}

void Peers::answer(std::uint8_t seat, const Message& message) {
  const Packet packet = answers_[seat].add(message);
  const auto peer = std::ranges::find(list_, std::optional(seat), &MatchPeer::seat);
  if (peer != list_.end()) peer->feed.link().send(packet);
}

bool Peers::all_loaded() const {
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    const auto peer = std::ranges::find(list_, std::optional(seat), &MatchPeer::seat);
    if (lobby_.expects(seat) && (peer == list_.end() || !peer->loaded)) return false;
  }
  return true;
}

}  // namespace pitwall
