// What a match does as time passes. match_players.cpp has what it does when its players act.
#include "server/match/match.hpp"

#include <utility>

namespace pitwall {

Match::Match(MatchPlan plan, Instant now)
    : lobby_(std::move(plan)), progress_(lobby_.size()), wait_began_(now) {
  if (!lobby_.first_free_seat()) close_lobby();
}

std::optional<Instant> Match::deadline() const {
  const MatchPlan& plan = lobby_.plan();
  if (phase_ == Phase::lobby) return wait_began_ + plan.lobby_time;
  if (phase_ == Phase::loading) return all_loaded() ? wait_began_ : wait_began_ + plan.load_time;
  if (phase_ != Phase::running) return std::nullopt;
  if (plan.pace == Pace::real) return clock_.due();
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    if (awaits(seat)) return wait_began_ + patience;
  }
  return wait_began_;
}

std::optional<Duration> Match::advance(Instant now) {
  const std::optional<Instant> due = deadline();
  if (!due || now < *due) return std::nullopt;
  if (phase_ == Phase::running) return close_frame(now);
  if (phase_ == Phase::loading) {
    start(now);
  } else if (lobby_.plan().open && lobby_.connected() > 0) {
    close_lobby();
  } else {
    abort("seat " + std::to_string(*lobby_.first_free_seat()) + " was not taken in time");
  }
  return std::nullopt;
}

void Match::close_lobby() {
  lobby_.close();
  lineup_ = lineup_of(lobby_.plan());
  phase_ = Phase::building;
}

void Match::install(Result<Race> race, Instant now) {
  if (phase_ != Phase::building) return;
  if (!race) return abort(race.error().message());
  lockstep_.emplace(*std::move(race), lineup_);
  phase_ = Phase::loading;
  wait_began_ = now;
  const Packet setup = make_packet(lineup_.setup);
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    if (Link* link = lobby_.link(seat)) link->send(setup);
  }
}

bool Match::all_loaded() const {
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    const bool played = !lobby_.plan().seats[seat].bot && !lobby_.has_left(seat);
    if (played && !progress_[seat].loaded) return false;
  }
  return true;
}

/// A player who is still loading does not hold the others back: it catches up as after a drop.
void Match::start(Instant now) {
  phase_ = Phase::running;
  began_ = true;
  wait_began_ = now;
  clock_ = FrameClock(now);
  events_.push_back({MatchEvent::Kind::started});
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    if (lobby_.has_left(seat)) lockstep_->quit(seat);
    progress_[seat].lagging = !progress_[seat].loaded;
    if (progress_[seat].loaded) send_frames(seat);
  }
}

bool Match::awaits(std::uint8_t seat) const {
  const Progress& progress = progress_[seat];
  return progress.loaded && !progress.lagging && progress.decided_before <= frame();
}

Duration Match::close_frame(Instant now) {
  const std::uint32_t closing = frame();
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    if (awaits(seat)) progress_[seat].lagging = true;
  }
  for (const AppliedInput& applied : lockstep_->close_frame()) {
    if (applied.asked_frame == closing) continue;
    events_.push_back({MatchEvent::Kind::late_input, applied.input.seat, closing});
  }
  const Packet latest = make_packet(lockstep_->frames_from(closing));
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    Progress& progress = progress_[seat];
    if (!progress.loaded) continue;
    if (progress.frames_sent == closing) {
      lobby_.link(seat)->send(latest);
      ++progress.frames_sent;
    } else {
      send_frames(seat);
    }
  }
  if (lockstep_->race().over()) {
    end_ = lockstep_->finish({});
    phase_ = Phase::sealing;
  }
  wait_began_ = now;
  return lobby_.plan().pace == Pace::real ? clock_.tick(now) : Duration::zero();
}

/// One message at a time, so that a long history does not flood the player's queue.
void Match::send_frames(std::uint8_t seat) {
  const Frames frames = lockstep_->frames_from(progress_[seat].frames_sent);
  progress_[seat].frames_sent += frames.count;
  lobby_.link(seat)->tell(frames);
}

void Match::abort(const std::string& reason) {
  if (phase_ >= Phase::sealing) return;
  end_ = began_ ? lockstep_->finish(reason) : MatchEnd{Outcome::aborted, reason};
  phase_ = Phase::sealing;
}

void Match::announce() {
  phase_ = Phase::over;
  const Packet end = make_packet(end_);
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    Link* link = lobby_.link(seat);
    if (link == nullptr) continue;
    while (progress_[seat].loaded && progress_[seat].frames_sent < frame()) send_frames(seat);
    link->send(end);
    link->close();
    lobby_.vacate(seat, true);
  }
}

std::vector<MatchEvent> Match::take_events() { return std::exchange(events_, {}); }

std::vector<ReplayRecord> Match::take_records() {
  return began_ ? lockstep_->take_records() : std::vector<ReplayRecord>();
}

}  // namespace pitwall
