#include "server/hosting/hosted_match.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "server/content/sent_car.hpp"
#include "server/hosting/desync_folder.hpp"

namespace pitwall {

HostedMatch::HostedMatch(const Dependencies& uses, const MatchThreads& threads, MatchPlan plan,
                         std::unique_ptr<TickSlot> slot)
    : uses_(uses),
      id_(plan.id),
      physics_version_(plan.physics_version),
      rules_(plan.rules),
      inbox_(plan.pace == Pace::real ? std::make_shared<DatagramInbox>() : nullptr),
      replay_(uses.store.begin(id_)),
      threads_(threads),
      slot_(std::move(slot)),
      reporter_(uses.metrics, uses.log.for_match(id_)),
      match_(std::move(plan), options(), clock_now()),
      journal_(threads.journal_writer, ReplayFolder(uses.config.replays).input_journal(id_)),
      timer_(threads.loop) {
  describe_lineup();
}

MatchOptions HostedMatch::options() {
  const Config& config = uses_.config;
  return {
      .frames_per_send = config.frames_per_send,
      .max_presses_per_s = config.max_presses_per_s,
      .max_silent_frames = static_cast<std::uint32_t>(config.silence_timeout_s * frames_per_second),
      // They are sent all at once, and a snapshot may follow.
      .max_repeated_bytes = config.max_queue_bytes / 4,
      .patience = from_seconds(config.fast_timeout_s),
      .tick_offset = slot_ ? std::optional(slot_->offset()) : std::nullopt,
      .max_lag = from_seconds(config.max_simulation_lag_s),
      .end_stage = [this](FrameStage stage) { reporter_.meter.end_stage(stage); }};
}

void HostedMatch::screen(Entrant entrant, std::optional<ContentRef> car, Decided decided,
                         Task overtaken) {
  post([this, entrant = std::move(entrant), car, decided = std::move(decided),
        overtaken = std::move(overtaken)] {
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
    decided({match_.join(entrant, clock_now()), match_.phase() > Match::Phase::running});
  });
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
  post([this, reason = std::move(reason)] { match_.abort(reason, clock_now()); });
}

void HostedMatch::abort_if_waiting(std::string reason) {
  post([this, reason = std::move(reason)] {
    if (match_.phase() == Match::Phase::lobby) match_.abandon(reason);
  });
}

void HostedMatch::end_wait() {
  post([this] { match_.end_wait(clock_now()); });
}

void HostedMatch::when_over(Over over) {
  post([this, over = std::move(over)] {
    if (match_.phase() == Match::Phase::over) return over(status());
    waiting_for_end_.push_back(over);
  });
}

MatchStatus HostedMatch::status() const {
  const std::lock_guard lock(status_mutex_);
  return status_;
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
    match_.abandon(std::string("internal error: ") + error.what());
  }
  settle();
}

/// Takes the result that has come back, and starts the batch that is due.
void HostedMatch::simulate() {
  if (!runner_) return;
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
  for (const JournalEntry& entry : match_.take_journal()) {
    journal_.append(entry, [this, post = weak_post(), end = entry.end](std::error_code error) {
      post([this, end, error] {
        const Instant now = clock_now();
        reporter_.meter.begin_stage(now);
        error ? match_.lose_journal(error.message(), now) : match_.journalled(end, now);
        send_datagrams();
      });
    });
  }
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
  for (const MatchEvent& event : output.events) {
    reporter_.report(event);
    if (event.kind == MatchEvent::Kind::lost_journal) journal_.discard();
  }
  output.events.clear();
  for (PartedStates& states : std::exchange(output.parted_states, {})) keep(std::move(states));
  if (!output.records.empty()) replay_->append(std::exchange(output.records, {}));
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
  slot_.reset();
  runner_.reset();
  replay_->seal([this, self = shared_from_this()](bool durable) {
    post([this, durable] { conclude(durable); });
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
  const SimulationOptions options{uses_.store.key(),
                                  Sender::frames_per_saved_state(match_.lobby().plan()), clock_now};
  uses_.work.post([this, self = shared_from_this(), lineup = match_.lineup(), options] {
    const Instant began = clock_now();
    Result<Race> race = build_race(lineup);
    uses_.metrics.observe(Metrics::Sample::bake_s, to_seconds(clock_now() - began));
    if (!race) return post([this, error = race.error()] { install(nullptr, error); });
    const auto simulation = std::make_shared<MatchSimulation>(*std::move(race), lineup, options);
    post([this, simulation, first = simulation->run({})] { install(simulation, first); });
  });
}

void HostedMatch::install(std::shared_ptr<MatchSimulation> simulation, Result<BatchResult> first) {
  match_.install(std::move(first), clock_now());
  if (match_.phase() != Match::Phase::loading) return;
  runner_.emplace(std::move(simulation), threads_.simulate, match_.lobby().plan().work_per_frame,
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
  journal_.discard();
  uses_.metrics.count(finished ? Metrics::Count::match_finished : Metrics::Count::match_aborted);
  {
    const std::lock_guard lock(status_mutex_);
    status_.state = finished ? MatchState::finished : MatchState::aborted;
    status_.players = status_.spectators = 0;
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
  for (const Over& over : std::exchange(waiting_for_end_, {})) over(status());
}

void HostedMatch::describe_lineup() {
  const MatchPlan& plan = match_.lobby().plan();
  const std::lock_guard lock(status_mutex_);
  status_.setup = lineup_of(plan).setup;
  status_.track_name = plan.track.name;
  status_.rules_name = plan.rules->name;
  status_.pace = plan.pace;
  status_.car_names.clear();
  status_.rejoin_tickets.clear();
  for (const SeatPlan& seat : plan.seats) {
    status_.car_names.push_back(seat.car.name);
    status_.rejoin_tickets.push_back(seat.ticket);
  }
}

void HostedMatch::publish_progress() {
  if (match_.phase() == Match::Phase::over) return;
  const std::lock_guard lock(status_mutex_);
  status_.players = match_.lobby().connected();
  status_.spectators = match_.spectators();
  status_.figures = reporter_.meter.figures();
  if (!match_.began()) return;
  status_.state = MatchState::running;
  if (status_.frame != match_.end().frames) {
    status_.frame = match_.end().frames;
    status_.standings = match_.end().standings;
  }
}

}  // namespace pitwall
