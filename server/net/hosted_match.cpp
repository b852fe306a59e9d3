#include "server/net/hosted_match.hpp"

#include <fmt/core.h>

#include <utility>

namespace pitwall {

HostedMatch::HostedMatch(Services& services, MatchPlan plan, std::unique_ptr<TickSlot> slot)
    : services_(services),
      id_(plan.id),
      physics_version_(plan.physics_version),
      loop_(services.tick_loop(slot.get())),
      match_(std::move(plan), clock_now()),
      alarm_(loop_),
      slot_(std::move(slot)),
      journal_(services.store->begin(id_)) {
  describe_lineup();
}

void HostedMatch::join(Entrant entrant, Joined joined) {
  post([this, entrant = std::move(entrant), joined = std::move(joined)] {
    joined(match_.join(entrant));
  });
}

void HostedMatch::deliver(std::shared_ptr<Link> link, std::vector<Message> messages,
                          MaybeError fault, Task done) {
  post([this, link = std::move(link), messages = std::move(messages), fault = std::move(fault),
        done = std::move(done)] {
    for (const Message& message : messages) match_.receive(*link, message);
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
    match_.abort(std::string("internal error: ") + error.what());
  }
  settle();
}

/// Does what the match's new state calls for.
void HostedMatch::settle() {
  for (const MatchEvent& event : match_.take_events()) report(event);
  record(match_.take_records());
  if (std::exchange(settled_phase_, match_.phase()) != match_.phase()) {
    if (match_.phase() == Match::Phase::building) build();
    if (match_.phase() == Match::Phase::sealing) seal();
  }
  publish_progress();
  const std::optional<Instant> deadline = match_.deadline();
  if (std::exchange(alarm_time_, deadline) == deadline) return;
  if (!deadline) return alarm_.cancel();
  alarm_.set(*deadline, [self = shared_from_this()] { self->apply([&] { self->tick(); }); });
}

void HostedMatch::tick() {
  alarm_time_.reset();
  const Instant began = clock_now();
  const std::optional<Duration> lateness = match_.advance(began);
  if (!lateness) return;
  services_.metrics.observe_frame(to_seconds(clock_now() - began));
  if (match_.lobby().plan().pace == Pace::real) {
    services_.metrics.observe_lateness(to_seconds(*lateness));
  }
}

void HostedMatch::build() {
  describe_lineup();
  services_.work.post([this, self = shared_from_this(), lineup = match_.lineup()] {
    const auto race = std::make_shared<Result<Race>>(build_race(lineup));
    post([this, race] { match_.install(std::move(*race), clock_now()); });
  });
}

void HostedMatch::record(std::vector<ReplayRecord> records) {
  if (!records.empty()) journal_->append(std::move(records));
}

void HostedMatch::seal() {
  slot_.reset();
  if (match_.race() == nullptr) return post([this] { conclude(std::nullopt); });
  journal_->seal([this, self = shared_from_this()](bool durable) {
    post([this, durable] { conclude(durable); });
  });
}

/// Nobody hears the result before the replay is on disk and the API can give both.
void HostedMatch::conclude(std::optional<bool> durable) {
  const MatchEnd& end = match_.end();
  const bool finished = end.outcome == Outcome::finished;
  {
    const std::lock_guard lock(status_mutex_);
    status_.state = finished ? MatchState::finished : MatchState::aborted;
    status_.players = 0;
    status_.abort_reason = end.reason;
    status_.standings = end.standings;
    status_.durable = durable;
    if (match_.race() != nullptr) status_.final_hash = end.hash;
  }
  services_.log.info(fmt::format("match {}: {} at frame {}{}", id_,
                                 finished ? "finished" : "aborted", end.frames,
                                 finished ? "" : ": " + end.reason));
  match_.announce();
  for (const Over& over : std::exchange(waiting_for_end_, {})) over(status());
}

void HostedMatch::report(const MatchEvent& event) {
  using Kind = MatchEvent::Kind;
  const auto line = [&](std::string_view what) {
    return fmt::format("match {}: frame {}: seat {} {}{}", id_, event.frame, event.seat, what,
                       event.detail);
  };
  const Log& log = services_.log;
  switch (event.kind) {
    case Kind::joined:
      return log.info(line("joined"));
    case Kind::dropped:
      return log.info(line("dropped"));
    case Kind::left:
      return log.info(line("left"));
    case Kind::expelled:
      return log.warn(line("was turned away: "));
    case Kind::late_input:
      services_.metrics.count(Metrics::Count::late_input);
      return log.debug(line("has a late input"));
    case Kind::desync:
      services_.metrics.count(Metrics::Count::desync);
      return log.warn(line("reports another hash"));
    case Kind::started:
      if (slot_) slot_->start();
      return log.info(fmt::format("match {}: started", id_));
  }
}

void HostedMatch::describe_lineup() {
  const MatchPlan& plan = match_.lobby().plan();
  const std::lock_guard lock(status_mutex_);
  status_.setup = lineup_of(plan).setup;
  status_.track_name = plan.track.name;
  status_.pace = plan.pace;
  status_.car_names.clear();
  for (const SeatPlan& seat : plan.seats) status_.car_names.push_back(seat.car.name);
}

void HostedMatch::publish_progress() {
  if (match_.phase() == Match::Phase::over) return;
  const Race* race = match_.race();
  const std::lock_guard lock(status_mutex_);
  status_.players = match_.lobby().connected();
  if (race == nullptr) return;
  status_.state = MatchState::running;
  const bool moved = std::exchange(status_.frame, race->frame()) != race->frame();
  if (moved && race->frame() % Lockstep::frames_per_hash == 0) {
    status_.standings = race->standings();
  }
}

}  // namespace pitwall
