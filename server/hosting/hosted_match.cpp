#include "server/hosting/hosted_match.hpp"

#include <fmt/core.h>

#include <utility>

#include "server/hosting/desync_folder.hpp"

namespace pitwall {

HostedMatch::HostedMatch(const Dependencies& uses, Loop& loop, MatchPlan plan,
                         std::unique_ptr<TickSlot> slot)
    : uses_(uses),
      id_(plan.id),
      physics_version_(plan.physics_version),
      inbox_(plan.pace == Pace::real ? std::make_shared<DatagramInbox>() : nullptr),
      journal_(uses.store.begin(id_)),
      loop_(loop),
      slot_(std::move(slot)),
      reporter_(uses.metrics, uses.log.for_match(id_)),
      match_(std::move(plan), options(), clock_now()),
      timer_(loop_) {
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
      .beat = slot_ ? std::optional(slot_->beat()) : std::nullopt,
      .receipt_key = uses_.store.key(),
      .end_stage = [this](FrameStage stage) { reporter_.meter.end_stage(stage); }};
}

void HostedMatch::screen(Entrant entrant, std::optional<ContentRef> car, Decided decided,
                         Task overtaken) {
  post([this, entrant = std::move(entrant), car, decided = std::move(decided),
        overtaken = std::move(overtaken)] {
    const std::optional<Rejection> rejection = match_.screen(entrant, car);
    if (!rejection && car) {
      const std::uint8_t seat = match_.lobby().seat_for(entrant).value();
      if (const Task stop = std::exchange(uploads_[seat], overtaken)) stop();
    }
    decided({rejection, match_.phase() >= Match::Phase::sealing});
  });
}

void HostedMatch::join(Entrant entrant, Decided decided) {
  post([this, entrant = std::move(entrant), decided = std::move(decided)] {
    decided({match_.join(entrant), match_.phase() >= Match::Phase::sealing});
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
  post([this, reason = std::move(reason)] { match_.abort(reason); });
}

void HostedMatch::abort_if_waiting(std::string reason) {
  post([this, reason = std::move(reason)] {
    if (match_.phase() == Match::Phase::lobby) match_.abort(reason);
  });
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
  loop_.post([self = shared_from_this(), change = std::move(change)] { self->apply(change); });
}

void HostedMatch::apply(const Task& change) {
  try {
    change();
  } catch (const std::exception& error) {
    uses_.metrics.count(Metrics::Count::internal_error);
    match_.abort(std::string("internal error: ") + error.what());
  }
  settle();
}

/// Does what the match's new state calls for.
void HostedMatch::settle() {
  for (const MatchEvent& event : match_.take_events()) reporter_.report(event);
  for (PartedStates& states : match_.take_parted_states()) keep(std::move(states));
  if (std::vector<ReplayRecord> records = match_.take_records(); !records.empty()) {
    journal_->append(std::move(records));
  }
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
  if (match_.phase() == Match::Phase::running && slot_) slot_->start();
  if (match_.phase() != Match::Phase::sealing) return;
  slot_.reset();
  journal_->seal([this, self = shared_from_this()](bool durable) {
    post([this, durable] { conclude(durable); });
  });
}

void HostedMatch::tick() {
  timer_due_.reset();
  MatchMeter& meter = reporter_.meter;
  if (inbox_) inbox_->take(arrivals_);
  const Instant began = clock_now();
  meter.begin_frame(began);
  for (const DatagramInbox::Entry& entry : arrivals_) match_.receive(entry.datagram, entry.arrived);
  const std::optional<Duration> lateness = match_.advance(began);
  uses_.udp.send(match_.datagrams());
  match_.datagrams().clear();
  if (!lateness) return;
  meter.end_stage(FrameStage::send);
  const World& world = match_.race()->world();
  meter.end_frame(match_.race()->frame() - 1, world.contact_count());
  uses_.metrics.observe_step(world.counters());
  if (match_.lobby().plan().pace == Pace::real) meter.lateness(to_seconds(*lateness));
}

void HostedMatch::build() {
  describe_lineup();
  uses_.work.post([this, self = shared_from_this(), lineup = match_.lineup()] {
    const Instant began = clock_now();
    const auto race = std::make_shared<Result<Race>>(build_race(lineup));
    uses_.metrics.observe(Metrics::Sample::bake_s, to_seconds(clock_now() - began));
    post([this, race] { match_.install(std::move(*race), clock_now()); });
  });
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
    status_.state = finished ? MatchState::finished : MatchState::aborted;
    status_.players = status_.spectators = 0;
    status_.abort_reason = end.reason;
    status_.standings = end.standings;
    status_.seat_results = end.seats;
    if (match_.race() != nullptr) {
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
  const Race* race = match_.race();
  const std::lock_guard lock(status_mutex_);
  status_.players = match_.lobby().connected();
  status_.spectators = match_.spectators();
  status_.figures = reporter_.meter.figures();
  if (race == nullptr) return;
  status_.state = MatchState::running;
  const bool moved = std::exchange(status_.frame, race->frame()) != race->frame();
  if (moved && race->frame() % Lockstep::frames_per_hash == 0) {
    status_.standings = race->standings();
  }
}

}  // namespace pitwall
