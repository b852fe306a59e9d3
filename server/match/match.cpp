#include "server/match/match.hpp"

#include <algorithm>
#include <utility>

#include "protocol/receipt_format.hpp"

namespace pitwall {
namespace {

/// A client's share of messages and refused inputs for each frame.
constexpr std::uint32_t load_per_frame = 16;

}  // namespace

Match::Match(MatchPlan plan, MatchOptions options, Instant now)
    : lobby_(std::move(plan)),
      options_(std::move(options)),
      delay_frames_(static_cast<std::uint32_t>(lobby_.plan().spectator_delay / frame_period)),
      memories_(lobby_.size(), SeatMemory{AnswerLog(options_.max_repeated_bytes)}),
      states_(delay_frames_),
      wait_began_(now) {
  if (!lobby_.first_free_seat()) close_lobby();
}

std::optional<Instant> Match::deadline() const {
  const MatchPlan& plan = lobby_.plan();
  if (phase_ == Phase::lobby) return wait_began_ + plan.lobby_time;
  if (phase_ == Phase::loading) return all_loaded() ? wait_began_ : wait_began_ + plan.load_time;
  if (phase_ != Phase::running) return std::nullopt;
  if (paced()) return clock_.due();
  const bool waits =
      std::ranges::any_of(peers_, [&](const MatchPeer& peer) { return awaits(peer); });
  return waits ? wait_began_ + options_.patience : wait_began_;
}

std::optional<Duration> Match::advance(Instant now) {
  const std::optional<Instant> due = deadline();
  if (!due || now < *due) return std::nullopt;
  if (phase_ == Phase::running) return close_frame(now);
  if (phase_ == Phase::loading) {
    start(now);
  } else {
    end_lobby();
  }
  return std::nullopt;
}

void Match::end_lobby() {
  const std::optional<std::uint8_t> no_show = lobby_.mark_no_shows();
  const bool must_be_full = no_show && lobby_.plan().when_not_full == LobbyPolicy::abort;
  if (!must_be_full && lobby_.connected() > 0) return close_lobby();
  abort("seat " + std::to_string(no_show.value_or(*lobby_.first_free_seat())) +
        " was not taken in time");
}

void Match::close_lobby() {
  lobby_.close();
  lineup_ = lineup_of(lobby_.plan());
  phase_ = Phase::building;
}

void Match::install(Result<Race> race, Instant now) {
  if (phase_ != Phase::building) return;
  if (!race) return abort(race.error().message());
  lockstep_.emplace(*std::move(race), lineup_, options_);
  phase_ = Phase::loading;
  wait_began_ = now;
  const Packet setup = make_packet(lineup_.setup);
  for (const MatchPeer& peer : peers_) peer.feed.link().send(setup);
}

bool Match::all_loaded() const {
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    const auto peer = std::ranges::find(peers_, std::optional(seat), &MatchPeer::seat);
    if (lobby_.expects(seat) && (peer == peers_.end() || !peer->loaded)) return false;
  }
  return true;
}

/// A player who is still loading does not hold the others back: it catches up as after a drop.
void Match::start(Instant now) {
  phase_ = Phase::running;
  began_ = true;
  wait_began_ = options_.beat ? FrameClock::last_beat(now, *options_.beat) : now;
  clock_ = FrameClock(wait_began_);
  events_.push_back({MatchEvent::Kind::started});
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    if (lobby_.has_left(seat)) lockstep_->quit(seat);
  }
  for (MatchPeer& peer : peers_) {
    if (peer.seat) lockstep_->recorder().record_note(*peer.seat, SeatNote::Kind::joined);
    peer.lagging = !peer.loaded;
    feed(peer, now);
  }
}

bool Match::awaits(const MatchPeer& peer) const {
  return peer.seat && peer.loaded && !peer.lagging && peer.decided_before <= frame();
}

Duration Match::close_frame(Instant now) {
  for (MatchPeer& peer : peers_) peer.lagging = peer.lagging || awaits(peer);
  const Lockstep::Closed closed = lockstep_->close_frame(lobby_.present(), now - wait_began_);
  answer_inputs(closed);
  states_.keep_for_spectators(*lockstep_);
  options_.end_stage(FrameStage::record);

  wait_began_ = now;
  const Duration lateness = paced() ? clock_.tick(now) : Duration::zero();
  if (FrameClock::slips(lateness)) events_.push_back({MatchEvent::Kind::clock_slip, {}, frame()});
  if (!paced() || !closed.inputs.empty() || frame() - fed_frames_ >= options_.frames_per_send) {
    fed_frames_ = frame();
    for (MatchPeer& peer : peers_) feed(peer, now);
  }
  if (lockstep_->race().over()) {
    end_ = lockstep_->finish({});
    phase_ = Phase::sealing;
  } else {
    watch_peers();
  }
  return lateness;
}

void Match::answer_inputs(const Lockstep::Closed& closed) {
  std::span<const Receipt> receipts = lockstep_->recorder().receipts();
  for (std::size_t i = 0; i < closed.inputs.size(); ++i) {
    if (!closed.arrivals[i]) continue;
    const AppliedInput& applied = closed.inputs[i];
    const std::uint8_t seat = applied.input.seat;
    const double early = static_cast<double>(applied.asked_frame) - closed.arrivals[i]->frame;
    events_.push_back({MatchEvent::Kind::input, seat, applied.frame, {}, early});
    if (applied.asked_frame != applied.frame)
      events_.push_back({MatchEvent::Kind::late_input, seat, applied.frame});
    if (options_.receipt_key) {
      answer(seat,
             InputReceipt{applied.sequence, sign_receipt(receipts.front(), *options_.receipt_key)});
    }
    receipts = receipts.subspan(1);
  }
}

/// Counted in frames, so that a pause of the server is held against nobody.
void Match::watch_peers() {
  for (MatchPeer& peer : peers_) {
    peer.recent_load -= std::min(peer.recent_load, load_per_frame);
    if (peer.seat && peer.round_trip && frame() % frames_per_second == 0) {
      const double seconds = to_seconds(*std::exchange(peer.round_trip, std::nullopt));
      events_.push_back({MatchEvent::Kind::round_trip, peer.seat, frame(), {}, seconds});
      lockstep_->recorder().record_round_trip(*peer.seat,
                                              static_cast<std::uint32_t>(seconds * 1000));
    }
    const bool owes_nothing =
        peer.loaded ? peer.feed.acknowledged() == peer.feed.sent() : peer.seat.has_value();
    if (owes_nothing || !paced()) peer.progress_frame = frame();
    if (frame() - peer.progress_frame > options_.max_silent_frames) {
      peer.feed.link().close();
      dismiss(peer, MatchEvent::Kind::fell_silent);
    }
  }
  sweep();
}

void Match::abort(const std::string& reason) {
  if (phase_ >= Phase::sealing) return;
  end_ = began_ ? lockstep_->finish(reason) : MatchEnd{Outcome::aborted, reason};
  phase_ = Phase::sealing;
}

/// The result is no secret any more, so a spectator who was kept behind gets the rest at once.
void Match::announce() {
  phase_ = Phase::over;
  // A link that seems to be up may be dead, and one who is away may come back as a new client.
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    const AnswerLog& answers = memories_[seat].answers;
    missed_answers_.push_back(lobby_.taken(seat) ? answers.unacknowledged() : answers.all());
  }
  const Packet end = make_packet(end_);
  for (MatchPeer& peer : peers_) {
    if (began_ && peer.loaded) {
      Feed::Offer rest = offer_for(peer, wait_began_);
      rest.end = frame();
      peer.feed.stream_all(rest);
    }
    peer.feed.link().send(end);
    peer.feed.link().close();
    if (peer.seat) lobby_.vacate(*peer.seat, true);
  }
  peers_.clear();
}

std::uint32_t Match::spectators() const {
  return static_cast<std::uint32_t>(peers_.size()) - lobby_.connected();
}

std::uint32_t Match::players_on_datagrams(Instant now) const {
  const auto counts = [&](const MatchPeer& peer) {
    return peer.seat && peer.feed.by_datagram(now);
  };
  return static_cast<std::uint32_t>(std::ranges::count_if(peers_, counts));
}

std::vector<MatchEvent> Match::take_events() { return std::exchange(events_, {}); }

std::vector<PartedStates> Match::take_parted_states() { return std::exchange(parted_states_, {}); }

std::vector<ReplayRecord> Match::take_records() {
  return began_ ? lockstep_->recorder().take_records() : std::vector<ReplayRecord>();
}

}  // namespace pitwall
