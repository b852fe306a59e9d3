#include "server/hosting/hosted_match.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "protocol/little_endian.hpp"
#include "server/base/crash_mark.hpp"
#include "server/content/sent_car.hpp"
#include "server/hosting/desync_folder.hpp"

namespace pitwall {
namespace {

constexpr Duration longest_pause_without_countdown = std::chrono::milliseconds(1500);

}  // namespace

HostedMatch::HostedMatch(const Dependencies& uses, const MatchThreads& threads, MatchOrigin& origin,
                         std::unique_ptr<TickSlot> slot)
    : uses_(uses),
      id_(origin.match.plan.id),
      physics_version_(origin.match.plan.physics_version),
      rules_(origin.match.plan.rules),
      inbox_(slot ? std::make_shared<DatagramInbox>() : nullptr),
      signer_(origin.signer),
      replay_(origin.earlier ? origin.earlier->replay : uses.store.begin(id_)),
      threads_(threads),
      slot_(std::move(slot)),
      reporter_(uses.metrics, uses.log.for_match(id_)),
      match_(origin.match.plan, options(), clock_now()),
      journal_(threads, uses.disk, ReplayFolder(uses.config.replays), id_,
               origin.earlier ? origin.earlier->stored : std::vector<ContentRef>()),
      ticket_serials_(origin.earlier ? origin.earlier->ticket_serials
                                     : std::vector<std::int64_t>(match_.lobby().size())),
      handover_(match_, journal_, *replay_, from_seconds(uses.config.disk_timeout_s),
                {.post = [this](Task change) { post(std::move(change)); },
                 .write_journal = [this] { write_journal(); },
                 .departed =
                     [this] {
                       stop_running();
                       report_end();
                     }}),
      timer_(threads.loop) {
  status_.ticket_key = signer_.key();
  if (const std::optional<RestoredRace>& race = origin.match.race) {
    state_ = MatchState::running;
    status_.paused = true;
    status_.frame = race->rest.frame;
  }
  describe_lineup();
}

void HostedMatch::start(MatchOrigin origin) {
  post([this, from = std::make_shared<MatchOrigin>(std::move(origin))] {
    journal_.open(weak_post(), [this](const std::string& why) {
      if (handover_.runs_here()) match_.lose_journal(why, clock_now());
    });
    if (!from->earlier) {
      journal_.keep(from->host);
      return keep_lobby();
    }
    const ReplayPause& pause = from->earlier->pause;
    if (from->match.race) {
      journal_.begin_pause(pause);
      run_batches_of(from->match.race->simulation);
    }
    const Instant now = clock_now();
    const std::chrono::milliseconds stood(unix_ms() -
                                          static_cast<std::int64_t>(pause.began_unix_ms));
    const bool moved = pause.cause == ReplayPause::Cause::move;
    match_.resume(std::move(from->match), !from->earlier->was_exact,
                  moved ? now - stood + longest_pause_without_countdown : Instant(), now);
    keep_lobby();
  });
}

MatchOptions HostedMatch::options() {
  const Config& config = uses_.config;
  const Digest proof = signer_.derive("journal lost");
  return {
      .frames_per_send = config.frames_per_send,
      .max_presses_per_s = config.max_presses_per_s,
      .max_silent_frames = static_cast<std::uint32_t>(config.silence_timeout_s * frames_per_second),
      // They are sent all at once, and a snapshot may follow.
      .max_repeated_bytes = config.max_queue_bytes / 4,
      .patience = from_seconds(config.fast_timeout_s),
      .tick_offset = slot_ ? std::optional(slot_->offset()) : std::nullopt,
      .max_lag = from_seconds(config.max_simulation_lag_s),
      .resume_wait = from_seconds(config.resume_wait_s),
      .resume_countdown = from_seconds(config.resume_countdown_s),
      .journal_lost_proof = ByteCursor{proof}.take<std::uint64_t>() | 1,
      .end_stage = [this](FrameStage stage) { reporter_.meter.end_stage(stage); }};
}

void HostedMatch::screen(Entrant newcomer, std::optional<ContentRef> car, Decided decided,
                         Task overtaken) {
  post([this, given = std::move(newcomer), car, decided = std::move(decided),
        overtaken = std::move(overtaken)] {
    // `join` tells it where the match has gone.
    if (match_.phase() == Match::Phase::gone) return decided({});
    const Entrant entrant = recognise(given);
    // What may be JSON can be compared with a seat's fixed car only once it is baked.
    const bool is_baked = car && car->size > max_car_json_bytes;
    const std::optional<Rejection> rejection =
        match_.screen(entrant, is_baked ? car : std::nullopt);
    if (!rejection && car && !entrant.walk_in) {
      const std::uint8_t seat = match_.lobby().seat_for(entrant).value();
      if (const Task stop = std::exchange(uploads_[seat], overtaken)) stop();
    }
    decided({rejection, match_.phase() > Match::Phase::running});
  });
}

void HostedMatch::join(Entrant entrant, Decided decided) {
  post([this, entrant = std::move(entrant), decided = std::move(decided)] {
    admit(entrant, decided);
  });
}

Entrant HostedMatch::recognise(Entrant entrant) const {
  const auto sitting = signer_.check_rejoin(entrant.ticket, ticket_serials_);
  if (sitting) entrant.seat = sitting->seat;
  return entrant;
}

void HostedMatch::admit(Entrant entrant, const Decided& decided) {
  if (match_.phase() == Match::Phase::gone) {
    if (const std::optional<Redirect>& to = handover_.redirect()) entrant.link->tell(*to);
    entrant.link->close();
    return decided({});
  }
  // The ticket is signed, so a `Welcome` need not wait for the journal to have it.
  std::optional<TicketSigner::Sitting> sitting =
      signer_.check_rejoin(entrant.ticket, ticket_serials_);
  const std::optional<std::uint8_t> seat = match_.lobby().seat_for(entrant);
  if (seat && (entrant.walk_in || entrant.seat)) {
    sitting = {*seat, std::max(unix_ms(), ticket_serials_[*seat] + 1)};
    entrant.ticket = signer_.issue_rejoin(id_, *sitting);
  } else if (sitting) {
    entrant.seat = sitting->seat;
  }
  const std::optional<Rejection> rejection = match_.join(entrant, clock_now());
  if (!rejection && sitting) ticket_serials_[sitting->seat] = sitting->serial;
  decided({rejection, match_.phase() > Match::Phase::running});
}

void HostedMatch::deliver(std::shared_ptr<Link> link, std::vector<Message> messages,
                          MaybeError fault, Task done) {
  post([this, link = std::move(link), messages = std::move(messages), fault = std::move(fault),
        done = std::move(done), arrived = clock_now()] {
    for (const Message& message : messages) match_.receive(*link, message, arrived);
    if (fault) match_.expel(*link, *fault);
    done();
  });
}

void HostedMatch::drop(std::shared_ptr<Link> link) {
  post([this, link = std::move(link)] { match_.drop(*link); });
}

void HostedMatch::abort(std::string reason) {
  post([this, reason = std::move(reason)] { handover_.abort(reason); });
}

void HostedMatch::abort_if_waiting(std::string reason) {
  post([this, reason = std::move(reason)] {
    if (handover_.runs_here() && match_.phase() == Match::Phase::lobby) match_.abandon(reason);
  });
}

void HostedMatch::end_wait() {
  post([this] { match_.end_wait(clock_now()); });
}

void HostedMatch::when_over(Over over) {
  post([this, over = std::move(over)] {
    if (match_.phase() >= Match::Phase::over) return over(status());
    waiting_for_end_.push_back(over);
  });
}

void HostedMatch::when_journalled(Task then) {
  post([this, then = std::move(then)] {
    journal_.when_written(*replay_, [then, self = shared_from_this()](bool) { then(); });
  });
}

void HostedMatch::hand_over(JournalStop stop, Handover::Done done) {
  post([this, stop = std::move(stop), done = std::move(done)] {
    handover_.begin(stop,
                    [done, self = shared_from_this()](const MaybeError& error) { done(error); });
  });
}

void HostedMatch::leave(std::optional<Redirect> to) {
  post([this, to = std::move(to)] { handover_.depart(to); });
}

void HostedMatch::suspend() {
  hand_over({ReplayPause::Cause::suspend}, [this](const MaybeError& error) {
    shut_down("the server was suspended" + (error ? ", and " + error->cause : ""));
  });
}

void HostedMatch::shut_down(std::string reason) {
  post([this, reason = std::move(reason)] { handover_.shut_down(reason); });
}

void HostedMatch::stop_running() {
  slot_.reset();
  runner_.reset();
}

void HostedMatch::report_end() {
  for (const Over& over : std::exchange(waiting_for_end_, {})) over(status());
}

MatchStatus HostedMatch::status() const {
  const std::lock_guard lock(status_mutex_);
  MatchStatus status = status_;
  status.state = state_;
  status.players = players_;
  return status;
}

void HostedMatch::post(Task change) {
  threads_.loop.post(
      [self = shared_from_this(), change = std::move(change)] { self->apply(change); });
}

std::function<void(Task)> HostedMatch::weak_post() {
  return [weak = weak_from_this(), &loop = threads_.loop](Task change) {
    loop.post([weak, change = std::move(change)] {
      if (const auto self = weak.lock()) self->apply(change);
    });
  };
}

void HostedMatch::apply(const Task& change) {
  try {
    change();
    simulate();
  } catch (const std::exception& error) {
    uses_.metrics.count(Metrics::Count::internal_error);
    const std::string reason = std::string("internal error: ") + error.what();
    handover_.runs_here() ? match_.abandon(reason) : reporter_.log.error(reason);
  }
  settle();
}

/// Takes the result that has come back, and starts the batch that is due.
void HostedMatch::simulate() {
  if (!runner_ || !handover_.writes_replay()) return;
  // No tick will come for the result.
  if (!slot_ || match_.phase() == Match::Phase::finishing) runner_->hurry();
  if (std::optional<Result<BatchResult>> result = runner_->take()) accept(*std::move(result));
  if (std::optional<Batch> batch = match_.take_batch()) runner_->start(*std::move(batch));
}

void HostedMatch::accept(Result<BatchResult> result) {
  if (!result) throw std::runtime_error(result.error().message());
  MatchMeter& meter = reporter_.meter;
  auto frame = static_cast<std::uint32_t>(result->frame - result->costs.size());
  for (const FrameCost& cost : result->costs) {
    meter.end_frame(frame++, cost.stages_s, cost.contacts);
    uses_.metrics.observe_step(cost.counters);
  }
  const std::uint32_t countdown = std::min(result->frame, rules_->grid.countdown_frames);
  if (slot_) slot_->report(runner_->recent_work(), result->frame - countdown);
  const Instant now = clock_now();
  meter.begin_stage(now);
  match_.accept(*std::move(result), now);
  send_datagrams();
}

void HostedMatch::write_journal() {
  if (!handover_.runs_here()) return;
  for (JournalEntry& entry : match_.take_journal()) {
    journal_.keep(std::move(entry), [this] {
      const Instant now = clock_now();
      reporter_.meter.begin_stage(now);
      match_.journalled(now);
      send_datagrams();
    });
  }
}

void HostedMatch::keep_lobby() {
  if (!handover_.runs_here() || match_.phase() > Match::Phase::running) return;
  journal_.keep(match_.lobby(), ticket_serials_);
}

void HostedMatch::record_pause() {
  const bool races = match_.began() && match_.phase() <= Match::Phase::finishing;
  const auto pause =
      journal_.end_pause(races ? std::optional(match_.closed_frames()) : std::nullopt);
  if (!pause) return;
  match_.output.records.emplace_back(*pause);
  uses_.metrics.observe(Metrics::Sample::pause_s, pause->duration_ms / 1000.0);
  reporter_.log.info(
      fmt::format("frame {}: goes on after a pause of {} ms", pause->frame, pause->duration_ms));
}

void HostedMatch::send_datagrams() {
  uses_.udp.send(match_.output.datagrams);
  match_.output.datagrams.clear();
  reporter_.meter.end_stage(FrameStage::send);
}

/// Does what the match's new state calls for.
void HostedMatch::settle() {
  MatchOutput& output = match_.output;
  write_journal();
  bool seats_changed = settled_phase_ != match_.phase();
  for (const MatchEvent& event : output.events) {
    using Kind = MatchEvent::Kind;
    reporter_.report(event);
    if (event.kind == Kind::lost_journal) journal_.give_up();
    if (event.kind == Kind::went_on) record_pause();
    seats_changed = seats_changed || (event.seat && event.kind <= Kind::fell_silent);
  }
  if (seats_changed) keep_lobby();
  output.events.clear();
  for (PartedStates& states : std::exchange(output.parted_states, {})) keep(std::move(states));
  if (!output.records.empty() && handover_.writes_replay())
    replay_->append(std::exchange(output.records, {}));
  if (std::exchange(settled_phase_, match_.phase()) != match_.phase()) enter_phase();
  reporter_.count_clients(match_, clock_now());
  publish_progress();
  const std::optional<Instant> deadline = match_.deadline();
  if (std::exchange(timer_due_, deadline) == deadline) return;
  if (!deadline) return timer_.cancel();
  timer_.set(*deadline, [self = shared_from_this()] { self->apply([&] { self->tick(); }); });
}

void HostedMatch::enter_phase() {
  if (match_.phase() == Match::Phase::building) build();
  if (match_.phase() != Match::Phase::sealing) return;
  stop_running();
  replay_->seal([this, self = shared_from_this()](bool durable) {
    post([this, self, durable] {
      // Else a crash now could bring back a match whose end was announced.
      journal_.discard();
      if (!durable) return conclude(false);
      journal_.when_written(*replay_, [this, self](bool) { conclude(true); });
    });
  });
}

void HostedMatch::tick() {
  const Instant due = std::exchange(timer_due_, std::nullopt).value_or(clock_now());
  MatchMeter& meter = reporter_.meter;
  // First, since the result may have a bot's input for the frame that is about to close.
  simulate();
  meter.begin_stage();
  if (inbox_) {
    uses_.udp.catch_up(due);
    inbox_->take(arrivals_);
  }
  for (const DatagramInbox::Entry& entry : arrivals_) match_.receive(entry.datagram, entry.arrived);
  const std::optional<Duration> lateness = match_.advance(clock_now());
  send_datagrams();
  if (!lateness) return;
  meter.close_frame();
  if (match_.lobby().plan().pace != Pace::real) return;
  meter.lateness(to_seconds(*lateness));
  meter.lag(to_seconds((match_.closed_frames() - match_.simulated_frames()) * frame_period));
}

void HostedMatch::build() {
  describe_lineup();
  const SimulationOptions options{uses_.store.key(), frames_per_saved_state(match_.lobby().plan()),
                                  clock_now};
  uses_.work.post([this, self = shared_from_this(), lineup = match_.lineup(), options] {
    const Instant began = clock_now();
    Result<Race> race = build_race(lineup);
    uses_.metrics.observe(Metrics::Sample::bake_s, to_seconds(clock_now() - began));
    if (!race) return post([this, error = race.error()] { install(nullptr, error); });
    const auto simulation = std::make_shared<MatchSimulation>(*std::move(race), lineup, options);
    Snapshot snapshot = simulation->race().snapshot();
    const JournalWorld world{std::move(snapshot.constants), std::move(snapshot.config),
                             simulation->race().hash()};
    post([this, self, simulation, world, first = simulation->run({})] {
      // The setup that the clients are about to be sent must never change.
      if (handover_.runs_here()) journal_.keep(world);
      journal_.when_written(*replay_, [this, self, simulation, first](bool written) {
        if (!written && handover_.runs_here())
          match_.lose_journal("a write took too long", clock_now());
        install(simulation, first);
      });
    });
  });
}

void HostedMatch::install(std::shared_ptr<MatchSimulation> simulation, Result<BatchResult> first) {
  match_.install(std::move(first), clock_now());
  if (match_.phase() == Match::Phase::loading) run_batches_of(std::move(simulation));
}

void HostedMatch::run_batches_of(std::shared_ptr<MatchSimulation> simulation) {
  const auto marks = std::make_shared<const std::filesystem::path>(
      ReplayFolder(uses_.config.replays).crash_marks(id_));
  const auto marked = [marks, simulate = threads_.simulate](double rank, Task work, Task then) {
    simulate(
        rank,
        [marks, work = std::move(work)] {
          const CrashMark mark(*marks);
          work();
        },
        std::move(then));
  };
  runner_.emplace(std::move(simulation), marked, match_.lobby().plan().work_per_frame,
                  [post = weak_post()] { post([] {}); });
}

void HostedMatch::keep(PartedStates states) {
  const Config& config = uses_.config;
  if (config.max_desync_states == 0) return;
  uses_.disk.post([&config, id = id_, log = reporter_.log, states = std::move(states)] {
    const auto stem =
        keep_parted_states(config.replays / "desyncs", id, states, config.max_desync_states);
    log.warn(stem ? fmt::format("to see where seat {} parted: pitwall diff {}.*", states.seat,
                                stem->string())
                  : fmt::format("cannot keep the state of seat {}: {}", states.seat,
                                stem.error().message()));
  });
}

/// Nobody hears the result before the replay is on disk and the API can give both.
void HostedMatch::conclude(bool durable) {
  const MatchEnd& end = match_.end();
  const bool finished = end.outcome == Outcome::finished;
  describe_lineup();
  uses_.metrics.count(finished ? Metrics::Count::match_finished : Metrics::Count::match_aborted);
  {
    const std::lock_guard lock(status_mutex_);
    state_ = finished ? MatchState::finished : MatchState::aborted;
    players_ = 0;
    status_.spectators = 0;
    status_.paused = false;
    status_.frame = end.frames;
    status_.abort_reason = end.reason;
    status_.standings = end.standings;
    status_.seat_results = end.seats;
    if (match_.began()) {
      status_.durable = durable;
      status_.final_hash = end.hash;
    }
  }
  reporter_.log.info(fmt::format("{} at frame {}{}", finished ? "finished" : "aborted", end.frames,
                                 finished ? "" : ": " + end.reason));
  match_.announce();
  report_end();
}

void HostedMatch::describe_lineup() {
  const MatchPlan& plan = match_.lobby().plan();
  const std::lock_guard lock(status_mutex_);
  status_.setup = lineup_of(plan).setup;
  status_.track_name = plan.track.name;
  status_.rules_name = plan.rules->name;
  status_.pace = plan.pace;
  status_.car_names.clear();
  status_.ticket_serials = ticket_serials_;
  for (const SeatPlan& seat : plan.seats) status_.car_names.push_back(seat.car.name);
}

void HostedMatch::publish_progress() {
  if (match_.phase() == Match::Phase::over) return;
  const std::lock_guard lock(status_mutex_);
  status_.paused = match_.paused();
  players_ = match_.lobby().connected();
  status_.spectators = match_.spectators();
  status_.figures = reporter_.meter.figures();
  if (!match_.began()) return;
  state_ = MatchState::running;
  if (status_.frame != match_.end().frames) {
    status_.frame = match_.end().frames;
    status_.standings = match_.end().standings;
  }
}

}  // namespace pitwall
