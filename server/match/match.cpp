#include "server/match/match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/bot_driver.hpp"
#include "server/match/restore.hpp"

namespace pitwall {
namespace {

/// Waits are counted in frames where they can be, so that a pause of the whole process ends none.
constexpr std::uint32_t max_journal_wait_frames = frames_per_second / 5;

/// A batch is as long as it can be, since each starts with a cold cache.
std::uint32_t frames_per_batch(const MatchPlan& plan) {
  if (plan.pace != Pace::real) return 1;
  // A bot's input must be back before its frame closes.
  static_assert(frames_per_hash / 2 < bot_delay_frames);
  return std::ranges::any_of(plan.seats, &SeatPlan::bot) ? frames_per_hash / 2 : frames_per_hash;
}

}  // namespace

Match::Match(MatchPlan plan, const MatchOptions& options, Instant now)
    : options_(options), lobby_(std::move(plan)), phase_began_(now) {
  if (!lobby_.first_free_seat()) close_lobby(now);
}

void Match::resume(RestoredMatch restored, bool after_crash, Instant quick_until, Instant now) {
  lobby_.restore(std::move(restored.places), restored.closed);
  if (!restored.closed) return;
  prepare_race(now);
  if (!restored.race) return;
  RestoredRace& race = *restored.race;
  enter(Phase::running, now);
  relay_.restore(race.history, now);
  relay_.clock.stop();
  sender_.go_on();
  receiver_.open(lineup_.content, race.first_hash);
  for (const TakenInput& taken : race.history.taken) {
    if (taken.refusal)
      peers_.answer(taken.seat, InputRefused{taken.asked.sequence, *taken.refusal});
  }
  fallback_ = race.recorded.ending;
  after_crash_ = after_crash;
  output.records = std::move(race.recorded.records);
  unwritten_ = std::move(race.rest.records);
  for (BatchResult* result : {&race.recorded, &race.rest}) absorb(*result);
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    const bool has_quit = std::ranges::any_of(race.history.inputs, [&](const ClosedInput& closed) {
      return closed.input.seat == seat && closed.input.action == Action::quit;
    });
    if (has_quit) lobby_.vacate(seat, true);
    if (!has_quit && lobby_.has_left(seat)) relay_.quit(seat);
  }
  const bool counts_down = paced() && !all_back() && !batcher_.race_is_over();
  pause_.emplace(
      now, Intermission::Course{now + options_.resume_wait,
                                counts_down ? options_.resume_countdown : Duration(), quick_until});
}

std::optional<Rejection> Match::screen(const Entrant& entrant,
                                       const std::optional<ContentRef>& car) const {
  if (phase_ > Phase::running) return match_is_over();
  if (!entrant.spectator) return lobby_.screen(entrant, car);
  if (spectators() < lobby_.plan().max_spectators) return std::nullopt;
  return Rejection{"full", fmt::format("the match has its limit of {} spectators", spectators())};
}

std::optional<Rejection> Match::join(const Entrant& entrant, Instant now) {
  const auto car = entrant.car ? std::optional(entrant.car->content.ref()) : std::nullopt;
  if (std::optional<Rejection> rejection = screen(entrant, car)) return rejection;
  peers_.admit(entrant, phase_ >= Phase::loading ? &lineup_.setup : nullptr);
  if (relay_.journal.given_up()) entrant.link->tell(JournalLost{options_.journal_lost_proof});
  if (pause_) entrant.link->tell(Pause{.resumes_in_ms = pause_->message(now).resumes_in_ms});
  if (phase_ == Phase::lobby && !pause_ && !lobby_.first_free_seat()) close_lobby(now);
  return std::nullopt;
}

void Match::receive(const Link& link, const Message& message, Instant arrived) {
  if (phase_ > Phase::running) return;
  const auto* loaded = std::get_if<Loaded>(&message);
  if (loaded != nullptr && fallback_ && loaded->journal_lost_proof == options_.journal_lost_proof) {
    return refuse_to_resume("a client has shown that it went on without its journal");
  }
  receiver_.receive(link, message, arrived);
  tell_refusals();
}

void Match::receive(const Datagram& datagram, Instant arrived) {
  if (phase_ == Phase::running) receiver_.receive(datagram, arrived);
  tell_refusals();
}

void Match::tell_refusals() {
  for (const TakenInput& taken : relay_.journal.take_refusals()) {
    peers_.answer(taken.seat, InputRefused{taken.asked.sequence, *taken.refusal});
  }
}

void Match::drop(const Link& link) {
  if (MatchPeer* peer = peers_.find(link)) peers_.dismiss(*peer, MatchEvent::Kind::dropped);
  peers_.remove_dismissed();
}

void Match::expel(const Link& link, const Error& fault) {
  if (MatchPeer* peer = peers_.find(link)) peers_.turn_away(*peer, fault);
  peers_.remove_dismissed();
}

std::optional<Instant> Match::deadline() const {
  if (pause_) return pause_->deadline(all_back());
  const MatchPlan& plan = lobby_.plan();
  switch (phase_) {
    case Phase::lobby:
      return phase_began_ + plan.lobby_time;
    case Phase::building:
      return phase_began_ + options_.build_time;
    case Phase::loading:
      return phase_began_ + (peers_.all_loaded() ? Duration::zero() : plan.load_time);
    case Phase::running:
      break;
    case Phase::finishing:
      return phase_began_ + options_.finish_time;
    default:
      return std::nullopt;
  }
  if (paced()) return relay_.clock.due();
  if (relay_.journal.released() < closed_frames()) return relay_.opened_at() + options_.patience;
  if (simulated_frames() < closed_frames()) {
    return relay_.opened_at() + options_.patience + options_.unpaced_step_time;
  }
  const bool waits =
      std::ranges::any_of(peers_.all(), [&](const MatchPeer& peer) { return awaits(peer); });
  return std::max(relay_.opened_at(), simulated_at_) +
         (waits ? options_.patience : Duration::zero());
}

std::optional<Duration> Match::advance(Instant now) {
  const std::optional<Instant> due = deadline();
  if (!due || now < *due) return std::nullopt;
  if (phase_ == Phase::running && !pause_) return run(now);
  if (pause_) {
    sit_out(now);
  } else if (phase_ == Phase::lobby) {
    end_lobby(now);
  } else if (phase_ == Phase::building) {
    abandon(fmt::format("the race was not built within {:g} s", to_seconds(options_.build_time)));
  } else if (phase_ == Phase::loading) {
    start(now);
  } else {
    seal();
  }
  return std::nullopt;
}

void Match::enter(Phase phase, Instant now) {
  phase_ = phase;
  phase_began_ = now;
}

void Match::end_lobby(Instant now) {
  const std::optional<std::uint8_t> no_show = lobby_.mark_no_shows();
  const bool must_be_full = no_show && lobby_.plan().when_not_full == LobbyPolicy::abort;
  if (!must_be_full && lobby_.connected() > 0) return close_lobby(now);
  abandon(
      fmt::format("seat {} was not taken in time", no_show.value_or(*lobby_.first_free_seat())));
}

void Match::close_lobby(Instant now) {
  lobby_.close();
  prepare_race(now);
}

void Match::prepare_race(Instant now) {
  lineup_ = lineup_of(lobby_.plan());
  batcher_.set_frames_per_batch(frames_per_batch(lobby_.plan()));
  enter(Phase::building, now);
}

void Match::install(Result<BatchResult> first, Instant now) {
  if (phase_ != Phase::building) return;
  if (!first) return abandon(first.error().message());
  unwritten_ = std::move(first->records);
  ending_ = std::move(first->ending).value();
  receiver_.open(lineup_.content, ending_.end.hash);
  enter(Phase::loading, now);
  const Packet setup = make_packet(lineup_.setup);
  for (const MatchPeer& peer : peers_.all()) peer.feed.link().send(setup);
}

/// A player who is still loading does not hold the others back: it catches up as after a drop.
void Match::start(Instant now) {
  enter(Phase::running, now);
  relay_.start(last_tick(now));
  output.records = std::exchange(unwritten_, {});
  output.events.push_back({MatchEvent::Kind::started});
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    if (lobby_.has_left(seat)) relay_.quit(seat);
  }
  for (MatchPeer& peer : peers_.all()) {
    if (peer.seat) relay_.note(*peer.seat, SeatNote::Kind::joined);
    peer.lagging = !peer.loaded;
    sender_.send(peer, now);
  }
}

Instant Match::last_tick(Instant now) const {
  return options_.tick_offset ? FrameClock::last_tick(now, *options_.tick_offset) : now;
}

bool Match::hold(Instant now) {
  if (phase_ > Phase::running || relay_.journal.given_up()) return false;
  pause_.emplace(now);
  if (began()) relay_.journal.stop_short();
  relay_.clock.stop();
  peers_.tell_all(Pause{});
  return true;
}

void Match::release(Instant now) {
  if (!pause_) return;
  pause_.emplace(now, Intermission::Course{now + options_.resume_wait});
}

void Match::leave(const std::optional<Redirect>& to) {
  if (to) peers_.tell_all(*to);
  peers_.hang_up();
  pause_.reset();
  phase_ = Phase::gone;
}

bool Match::all_back() const {
  for (std::uint8_t seat = 0; seat < lobby_.size(); ++seat) {
    if (relay_.awaits(seat)) return false;
  }
  const auto is_ready = [](const MatchPeer& peer) {
    return !peer.seat || (peer.loaded && peer.need == MatchPeer::Need::nothing && !peer.restoring);
  };
  return !began() || std::ranges::all_of(peers_.all(), is_ready);
}

void Match::sit_out(Instant now) {
  const Pause news = pause_->advance(now, all_back());
  if (fallback_ && news.resumes_in_ms && !judge_those_ahead()) return;
  peers_.tell_all(news);
  if (news.over) {
    end_pause();
    simulated_at_ = now;
    for (MatchPeer& peer : peers_.all()) peer.lagging = !peer.loaded;
    if (began()) relay_.end_pause(last_tick(now));
    if (batcher_.race_is_over()) return stop_clock({}, simulated_frames(), now);
    if (phase_ == Phase::lobby && !lobby_.first_free_seat()) close_lobby(now);
  }
  if (!began()) return;
  for (MatchPeer& peer : peers_.all()) sender_.send(peer, now);
  peers_.watch();
}

/// Without a proof, one player's word must not void a race that others are there for. False if the
/// match is aborted.
bool Match::judge_those_ahead() {
  const std::span<MatchPeer> peers = peers_.all();
  const auto any_player = [&](bool ahead) {
    return std::ranges::any_of(peers, [&](const MatchPeer& peer) {
      return peer.seat && peer.loaded && peer.ahead == ahead;
    });
  };
  if (after_crash_ && any_player(true) && !any_player(false)) {
    refuse_to_resume("its journal lacks frames that its players were sent");
    return false;
  }
  fallback_.reset();
  for (MatchPeer& peer : peers) {
    if (peer.ahead) peers_.turn_away(peer, {"Loaded.frames_received", "is more than have closed"});
  }
  peers_.remove_dismissed();
  return true;
}

/// The replay ends where the crash left it, so that it contradicts no receipt.
void Match::refuse_to_resume(const std::string& why) {
  output.events.push_back({MatchEvent::Kind::refused_resume, {}, closed_frames(), why});
  pause_.reset();
  unwritten_.clear();
  ending_ = *std::exchange(fallback_, std::nullopt);
  ending_.records.emplace_back(ReplayRecovery{});
  abandon(cannot_resume(why));
}

void Match::end_pause() {
  fallback_.reset();
  if (!std::exchange(pause_, std::nullopt)) return;
  output.events.push_back({MatchEvent::Kind::went_on, {}, closed_frames()});
  if (began()) std::ranges::move(std::exchange(unwritten_, {}), std::back_inserter(output.records));
}

bool Match::awaits(const MatchPeer& peer) const {
  return peer.seat && peer.loaded && !peer.lagging && peer.decided_before <= closed_frames();
}

std::optional<Duration> Match::run(Instant now) {
  if (paced() || simulated_frames() == closed_frames()) return close_frame(now);
  if (relay_.journal.released() < closed_frames()) {
    lose_journal("a write took too long", now);
    return std::nullopt;
  }
  output.events.push_back({MatchEvent::Kind::fell_behind, {}, closed_frames()});
  stop_clock(fmt::format("a frame was not simulated within {:g} s",
                         to_seconds(options_.unpaced_step_time)),
             simulated_frames(), now);
  return std::nullopt;
}

Duration Match::close_frame(Instant now) {
  for (MatchPeer& peer : peers_.all()) peer.lagging = peer.lagging || awaits(peer);
  report(relay_.close_frame(lobby_.present(), now));
  const Duration lateness = paced() ? relay_.clock.tick(now) : Duration::zero();
  if (FrameClock::slips(lateness)) {
    output.events.push_back({MatchEvent::Kind::clock_slip, {}, closed_frames()});
  }
  options_.end_stage(FrameStage::inputs);
  if (paced()) sender_.send_due(now);
  peers_.watch();
  check_lag(now);
  return lateness;
}

void Match::report(std::span<const ClosedInput> inputs) {
  for (const ClosedInput& closed : inputs) {
    const std::uint8_t seat = closed.input.seat;
    const bool late = closed.asked_frame != closed.frame;
    if (closed.input.action == Action::quit) batcher_.hurry_until(closed.frame + 1);
    if (closed.arrival) {
      const double early = static_cast<double>(closed.asked_frame) - closed.arrival->frame;
      output.events.push_back({MatchEvent::Kind::input, seat, closed.frame, {}, early});
    }
    if (!late) continue;
    const auto kind =
        closed.arrival ? MatchEvent::Kind::late_input : MatchEvent::Kind::late_bot_input;
    output.events.push_back({kind, seat, closed.frame});
  }
}

void Match::check_lag(Instant now) {
  if (closed_frames() - relay_.journal.released() > max_journal_wait_frames) {
    lose_journal("a write took too long", now);
  }
  if (closed_frames() - simulated_frames() <= frames_in(options_.max_lag)) return;
  output.events.push_back({MatchEvent::Kind::fell_behind, {}, closed_frames()});
  stop_clock(fmt::format("the simulation fell more than {:g} s behind the clock "
                         "(max_simulation_lag_s)",
                         to_seconds(options_.max_lag)),
             simulated_frames(), now);
}

void Match::journalled(Instant now) {
  relay_.journal.confirm();
  tell_refusals();
  if (phase_ == Phase::running && paced()) sender_.send_due(now);
}

void Match::lose_journal(const std::string& why, Instant now) {
  if (phase_ > Phase::finishing || !relay_.journal.give_up()) return;
  output.events.push_back({MatchEvent::Kind::lost_journal, {}, closed_frames(), why});
  peers_.tell_all(JournalLost{options_.journal_lost_proof});
  tell_refusals();
  if (phase_ == Phase::running && paced()) sender_.send_due(now);
}

std::optional<Batch> Match::take_batch() {
  return phase_ == Phase::running || phase_ == Phase::finishing ? batcher_.take() : std::nullopt;
}

void Match::accept(BatchResult result, Instant now) {
  if (phase_ > Phase::finishing) return;
  if (result.frame > simulated_frames()) simulated_at_ = now;
  absorb(result);
  std::ranges::move(result.records, std::back_inserter(output.records));
  if (result.last) return seal();
  if (phase_ != Phase::running) return;
  sender_.send_due(now);
  if (result.over && !pause_) stop_clock({}, result.frame, now);
}

void Match::absorb(BatchResult& result) {
  batcher_.accept(result);
  sender_.accept(result);
  relay_.forget_notes_before(result.frame);
  for (const AppliedInput& input : result.bot_inputs) relay_.ask_for_bot(input);
  for (const auto& [seat, receipt] : result.receipts) peers_.answer(seat, receipt);
  if (result.ending) ending_ = *std::move(result.ending);
}

void Match::abort(const std::string& reason, Instant now) {
  if (phase_ == Phase::running) stop_clock(reason, relay_.journal.released(), now);
  if (phase_ < Phase::running) abandon(reason);
}

void Match::abandon(const std::string& reason) {
  if (phase_ > Phase::finishing) return;
  if (phase_ < Phase::finishing) abort_reason_ = reason;
  seal();
}

void Match::stop_clock(const std::string& reason, std::uint32_t end, Instant now) {
  end_pause();
  enter(Phase::finishing, now);
  abort_reason_ = reason;
  relay_.stop();
  batcher_.finish_at(end);
}

void Match::seal() {
  end_pause();
  phase_ = Phase::sealing;
  if (!began()) ending_ = {.end = {Outcome::aborted}};
  if (ending_.end.outcome == Outcome::aborted) ending_.end.reason = abort_reason_;
  if (!began()) return;
  std::ranges::move(ending_.records, std::back_inserter(output.records));
  output.records.emplace_back(ending_.end);
}

void Match::announce() {
  phase_ = Phase::over;
  relay_.journal.give_up();
  tell_refusals();
  if (began()) sender_.send_rest(end().frames);
  missed_answers_ = peers_.close_all(end());
}

std::uint32_t Match::players_on_datagrams(Instant now) const {
  const auto counts = [&](const MatchPeer& peer) {
    return peer.seat && peer.feed.by_datagram(now);
  };
  return static_cast<std::uint32_t>(std::ranges::count_if(peers_.all(), counts));
}

}  // namespace pitwall
