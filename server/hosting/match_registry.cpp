#include "server/hosting/match_registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "server/config/secrets.hpp"
#include "server/hosting/public_address.hpp"

namespace pitwall {
namespace {

Rejection too_much_load() {
  return {"load", "another match would slow those that the server has (max_tick_load)"};
}

std::vector<std::uint8_t> ticketed_seats_of(const MatchPlan& plan) {
  std::vector<std::uint8_t> seats;
  for (std::size_t seat = 0; seat < plan.seats.size(); ++seat) {
    const SeatPlan& planned = plan.seats[seat];
    if ((!planned.bot || planned.no_show) && !plan.open)
      seats.push_back(static_cast<std::uint8_t>(seat));
  }
  return seats;
}

std::size_t& matches_in(Census& census, MatchState state) {
  return census.matches[static_cast<std::size_t>(state)];
}

Rejection lobby_is_shut() { return {"ticket", "this server admits only players with a ticket"}; }

}  // namespace

/// The time in milliseconds, so that ids sort by age, and 80 random bits, so that a whole fleet
/// never makes one twice.
std::string MatchRegistry::new_match_id() {
  return fmt::format("{:012x}{}", unix_ms(), random_hex(10));
}

MatchRegistry::Placed MatchRegistry::create(MatchPlan plan) {
  const std::lock_guard lock(mutex_);
  return create_locked(std::move(plan));
}

std::optional<Rejection> MatchRegistry::refuse_early() const {
  const std::lock_guard lock(mutex_);
  return refuse_early_locked();
}

std::optional<Rejection> MatchRegistry::refuse_early_locked() const {
  using Count = Metrics::Count;
  if (draining_) {
    return refuse(Count::match_refused_draining, {"draining", "the server is shutting down"});
  }
  if (live_.size() >= config_.max_matches) {
    return refuse(Count::match_refused_full,
                  {"full", fmt::format("the server has its limit of {} matches (max_matches)",
                                       live_.size())});
  }
  if (std::string problem = store_.health().problem; !problem.empty()) {
    return refuse(Count::match_refused_disk, {"disk", std::move(problem)});
  }
  return std::nullopt;
}

MatchRegistry::Placed MatchRegistry::create_locked(MatchPlan plan) {
  if (std::optional<Rejection> rejection = refuse_early_locked()) return *std::move(rejection);
  std::unique_ptr<TickSlot> slot;
  if (plan.pace == Pace::real) slot = watch_.book(plan.work_per_frame, plan.seats.size());
  if (plan.pace == Pace::real && !slot)
    return refuse(Metrics::Count::match_refused_load, too_much_load());
  if (plan.id.empty()) plan.id = new_match_id();
  log_.for_match(plan.id).info("created on " + plan.track.name);
  const TicketSigner signer = tickets_.for_match(plan.id);
  return host_locked(
      {.match = {std::move(plan)}, .signer = signer, .host = host_record(signer.key(), 0)},
      std::move(slot));
}

bool MatchRegistry::resume(MatchOrigin origin) {
  const MatchPlan& plan = origin.match.plan;
  const std::lock_guard lock(mutex_);
  if (suspended_ || (draining_ && live_.empty())) return false;
  departures_.erase(plan.id);
  auto slot =
      plan.pace == Pace::real ? watch_.book(plan.work_per_frame, plan.seats.size(), true) : nullptr;
  // A walk-in's car is checked against the open lobby's rules, which may have changed since.
  const bool takes_walk_ins = plan.takes_walk_ins && !origin.match.closed && open_plan_ &&
                              open_plan_->baked_rules.ref() == plan.baked_rules.ref();
  const std::shared_ptr<HostedMatch> match = host_locked(std::move(origin), std::move(slot));
  if (takes_walk_ins && !open_match_) open_match_ = match;
  return true;
}

JournalHost MatchRegistry::host_record(const std::string& ticket_key, std::uint32_t moves) const {
  return {boot_id_, lock_secret(storage_key(), ticket_key), moves,
          configured_address(config_).text()};
}

std::shared_ptr<HostedMatch> MatchRegistry::host_locked(MatchOrigin origin,
                                                        std::unique_ptr<TickSlot> slot) {
  const Live live{make_match_(origin, std::move(slot)), origin.match.plan.pace,
                  ticketed_seats_of(origin.match.plan)};
  live.match->start(std::move(origin));
  live.match->when_over([this, &match = *live.match](const MatchStatus& status) {
    if (!status.over()) return forget(match.id());
    missed_answers_.keep(match.id(), match.missed_answers());
    retire(status);
  });
  live_[live.match->id()] = live;
  return live.match;
}

std::optional<Rejection> MatchRegistry::refuse_offer(const MatchPlan& plan) const {
  if (std::optional<Rejection> rejection = refuse_early()) return rejection;
  if (plan.pace != Pace::real || watch_.book(plan.work_per_frame, plan.seats.size()))
    return std::nullopt;
  return refuse(Metrics::Count::match_refused_load, too_much_load());
}

void MatchRegistry::note_departure(const std::string& id, Departure departure) {
  const std::lock_guard lock(mutex_);
  departures_[id] = std::move(departure);
  if (departures_.size() > config_.max_matches + remembered_matches)
    departures_.erase(departures_.begin());
}

std::optional<Departure> MatchRegistry::departure(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = departures_.find(id);
  return found == departures_.end() ? std::nullopt : std::optional(found->second);
}

void MatchRegistry::forget(const std::string& id) {
  const std::lock_guard lock(mutex_);
  departures_.try_emplace(id);
  unlist_locked(id);
}

void MatchRegistry::unlist_locked(const std::string& id) {
  if (open_match_ && open_match_->id() == id) open_match_.reset();
  ended_count_ += live_.erase(id);
  changed_.notify_all();
}

TicketSigner MatchRegistry::signer_of(const std::string& id) const {
  if (const std::shared_ptr<HostedMatch> match = find(id)) return match->signer();
  const std::optional<MatchStatus> known = status(id);
  return known && !known->ticket_key.empty() ? TicketSigner(known->ticket_key)
                                             : tickets_.for_match(id);
}

Rejection MatchRegistry::refuse(Metrics::Count count, Rejection rejection) const {
  metrics_.count(count);
  return rejection;
}

void MatchRegistry::adopt(const MatchStatus& status) {
  // It may have left this server once, and come back only to end.
  std::unique_lock lock(mutex_);
  departures_.erase(status.setup.match_id);
  lock.unlock();
  retire(status);
}

void MatchRegistry::retire(const MatchStatus& status) {
  ended_(status);
  auto kept = std::make_shared<const MatchStatus>(status);
  const std::lock_guard lock(mutex_);
  unlist_locked(status.setup.match_id);
  over_.push_back(std::move(kept));
  ++matches_in(over_census_, status.state);
  if (over_.size() <= remembered_matches) return;
  --matches_in(over_census_, over_.front()->state);
  over_.pop_front();
}

void MatchRegistry::open_lobby(MatchPlan plan) {
  const std::lock_guard lock(mutex_);
  open_plan_ = std::move(plan);
  open_plan_->takes_walk_ins = true;
}

std::optional<Rejection> MatchRegistry::refuse_walk_in() const {
  const std::lock_guard lock(mutex_);
  if (!open_plan_) return lobby_is_shut();
  const bool has_lobby = open_match_ && open_match_->state() == MatchState::lobby;
  return has_lobby ? std::nullopt : refuse_early_locked();
}

std::shared_ptr<const Rules> MatchRegistry::open_rules() const {
  const std::lock_guard lock(mutex_);
  return open_plan_ ? open_plan_->rules : nullptr;
}

MatchRegistry::Placed MatchRegistry::walk_in(const std::shared_ptr<HostedMatch>& full) {
  const std::lock_guard lock(mutex_);
  if (!open_plan_) return lobby_is_shut();
  if (!open_match_ || open_match_ == full) {
    open_plan_->seed = random_seed();
    Placed created = create_locked(*open_plan_);
    if (std::holds_alternative<Rejection>(created)) return created;
    open_match_ = std::get<0>(created);
  }
  return open_match_;
}

MatchRegistry::Tickets MatchRegistry::issue_tickets(const std::string& id) const {
  std::unique_lock lock(mutex_);
  const auto seats = live_.contains(id) ? live_.at(id).ticketed_seats : std::vector<std::uint8_t>();
  lock.unlock();
  return issue_tickets(id, seats);
}

MatchRegistry::Tickets MatchRegistry::issue_tickets(const MatchPlan& plan) const {
  return issue_tickets(plan.id, ticketed_seats_of(plan));
}

MatchRegistry::Tickets MatchRegistry::issue_tickets(const std::string& id,
                                                    std::span<const std::uint8_t> seats) const {
  const TicketSigner signer = signer_of(id);
  const auto lifetime_ms = static_cast<std::int64_t>(1000 * config_.ticket_ttl_s);
  Tickets issued{.expires_ms = unix_ms() + lifetime_ms};
  issued.spectator = signer.issue({id, std::nullopt, issued.expires_ms});
  for (const std::uint8_t seat : seats)
    issued.seats.push_back(signer.issue({id, seat, issued.expires_ms}));
  return issued;
}

std::string MatchRegistry::issue_lasting_ticket(const std::string& id) const {
  return signer_of(id).issue({id, std::nullopt, std::numeric_limits<std::int64_t>::max()});
}

std::variant<TicketGrant, Rejection> MatchRegistry::check_ticket(const std::string& ticket) const {
  const std::string id = match_of_ticket(ticket);
  // Servers with one state folder can check each other's tickets, so a signature does not tell.
  if (!status(id))
    return Rejection{"ticket", "this server did not issue this ticket, or has forgotten its match"};
  const std::variant<Claim, Rejection> checked = signer_of(id).check(ticket, unix_ms());
  if (const auto* rejection = std::get_if<Rejection>(&checked)) return *rejection;
  const Claim& claim = std::get<Claim>(checked);
  const std::shared_ptr<HostedMatch> match = find(claim.match_id);
  if (!match) return match_is_over();
  return TicketGrant{match, claim.seat};
}

std::shared_ptr<HostedMatch> MatchRegistry::watch(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  if (!open_plan_ || live_.empty()) return nullptr;
  if (!id.empty()) return live_.contains(id) ? live_.at(id).match : nullptr;
  const auto running = std::find_if(live_.rbegin(), live_.rend(), [](const auto& entry) {
    return entry.second.match->state() == MatchState::running;
  });
  return (running == live_.rend() ? live_.rbegin() : running)->second.match;
}

bool MatchRegistry::may_watch(const std::string& id, const std::string& ticket) const {
  if (ticket.empty()) {
    const std::lock_guard lock(mutex_);
    return open_plan_.has_value();
  }
  const std::variant<Claim, Rejection> checked = signer_of(id).check(ticket, unix_ms());
  const auto* claim = std::get_if<Claim>(&checked);
  return claim != nullptr && claim->match_id == id && !claim->seat;
}

std::shared_ptr<HostedMatch> MatchRegistry::find(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = live_.find(id);
  return found == live_.end() ? nullptr : found->second.match;
}

std::optional<MatchStatus> MatchRegistry::status(const std::string& id) const {
  if (const std::shared_ptr<HostedMatch> match = find(id)) return match->status();
  const std::lock_guard lock(mutex_);
  const auto found =
      std::ranges::find_if(over_, [&](const auto& status) { return status->setup.match_id == id; });
  return found == over_.end() ? std::nullopt : std::optional(**found);
}

void MatchRegistry::for_each(const Visitor& visit) const {
  std::unique_lock lock(mutex_);
  const auto over = over_;
  std::vector<std::shared_ptr<HostedMatch>> matches;
  matches.reserve(live_.size());
  for (const auto& [id, live] : live_) matches.push_back(live.match);
  lock.unlock();
  for (const auto& status : over) visit(*status);
  for (const auto& match : matches) visit(match->status());
}

Census MatchRegistry::census() const {
  const std::lock_guard lock(mutex_);
  Census census = over_census_;
  for (const auto& [id, live] : live_) {
    ++matches_in(census, live.match->state());
    census.players += live.match->players();
  }
  return census;
}

std::size_t MatchRegistry::live_count() const {
  const std::lock_guard lock(mutex_);
  return live_.size();
}

std::uint64_t MatchRegistry::ended_count() const {
  const std::lock_guard lock(mutex_);
  return ended_count_;
}

bool MatchRegistry::runs_paced_match() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(live_, [](const auto& entry) {
    const Live& live = entry.second;
    return live.pace == Pace::real && live.match->state() == MatchState::running;
  });
}

std::optional<std::string> MatchRegistry::why_not_ready() const {
  if (const std::lock_guard lock(mutex_); draining_) return "draining";
  const std::string problem = store_.health().problem;
  return problem.empty() ? std::nullopt : std::optional(problem);
}

bool MatchRegistry::drain() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(draining_, true)) return false;
  changed_.notify_all();
  return true;
}

void MatchRegistry::abort_waiting() {
  const std::lock_guard lock(mutex_);
  for (const auto& [id, live] : live_) live.match->abort_if_waiting("the server is shutting down");
}

void MatchRegistry::suspend() {
  const std::lock_guard lock(mutex_);
  draining_ = true;
  if (std::exchange(suspended_, true)) return;
  for (const auto& [id, live] : live_) live.match->suspend();
  changed_.notify_all();
}

std::vector<std::string> MatchRegistry::live_ids() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> ids;
  ids.reserve(live_.size());
  for (const auto& [id, live] : live_) ids.push_back(id);
  return ids;
}

bool MatchRegistry::drain_if_empty() {
  const std::lock_guard lock(mutex_);
  if (!live_.empty() || std::exchange(draining_, true)) return false;
  changed_.notify_all();
  return true;
}

void MatchRegistry::abort_all(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  for (const auto& [id, live] : live_) live.match->shut_down(reason);
}

void MatchRegistry::wait_until_drained() const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return draining_ && live_.empty(); });
}

}  // namespace pitwall
