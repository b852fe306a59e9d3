#include "server/net/directory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/ops/secrets.hpp"

namespace pitwall {
namespace {

/// The time in milliseconds, so that ids sort by age, and 80 random bits, so that a whole fleet
/// never makes one twice.
std::string new_match_id() { return fmt::format("{:012x}{}", unix_ms(), random_hex(10)); }

}  // namespace

std::variant<Directory::Created, Rejection> Directory::create(MatchPlan plan) {
  const std::vector<SeatPlan> seats = plan.seats;
  std::unique_lock lock(mutex_);
  const Placed placed = create_locked(std::move(plan));
  lock.unlock();
  if (const auto* rejection = std::get_if<Rejection>(&placed)) return *rejection;
  Created created{std::get<0>(placed)};
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    if (!seats[seat].bot) created.tickets.push_back(issue_ticket(created.match->id(), seat));
  }
  return created;
}

std::string Directory::issue_ticket(const std::string& id, std::optional<std::uint8_t> seat) const {
  const auto lifetime_ms = static_cast<std::int64_t>(1000 * services_.config.ticket_ttl_s);
  return tickets_.issue({id, seat, unix_ms() + lifetime_ms});
}

Directory::Placed Directory::create_locked(MatchPlan plan) {
  if (draining_) {
    services_.metrics.count(Metrics::Count::match_refused_draining);
    return Rejection{"draining", "the server is shutting down"};
  }
  if (live_.size() >= services_.config.max_matches) {
    services_.metrics.count(Metrics::Count::match_refused_full);
    return Rejection{
        "full", fmt::format("the server has its limit of {} matches (max_matches)", live_.size())};
  }
  plan.id = new_match_id();
  services_.log.for_match(plan.id).info("created on " + plan.track.name);
  const auto match = std::make_shared<HostedMatch>(services_, std::move(plan));
  live_[match->id()] = match;
  match->when_over([this](const MatchStatus& status) { retire(status); });
  return match;
}

void Directory::open_lobby(MatchPlan plan) {
  const std::lock_guard lock(mutex_);
  open_plan_ = std::move(plan);
}

Directory::Placed Directory::walk_in(const std::shared_ptr<HostedMatch>& full) {
  const std::lock_guard lock(mutex_);
  if (!open_plan_) return Rejection{"ticket", "this server admits only players with a ticket"};
  if (!open_match_ || open_match_ == full) {
    open_plan_->seed = random_seed();
    auto created = create_locked(*open_plan_);
    if (std::holds_alternative<Rejection>(created)) return created;
    open_match_ = std::get<0>(created);
  }
  return open_match_;
}

void Directory::retire(const MatchStatus& status) {
  const std::lock_guard lock(mutex_);
  if (open_match_ && open_match_->id() == status.setup.match_id) open_match_.reset();
  live_.erase(status.setup.match_id);
  over_.push_back(status);
  if (over_.size() > remembered_matches) over_.pop_front();
  changed_.notify_all();
}

std::shared_ptr<HostedMatch> Directory::find(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = live_.find(id);
  return found == live_.end() ? nullptr : found->second;
}

std::variant<Pass, Rejection> Directory::check_ticket(const std::string& ticket) const {
  const std::variant<Claim, Rejection> checked = tickets_.check(ticket, unix_ms());
  if (const auto* rejection = std::get_if<Rejection>(&checked)) return *rejection;
  const Claim& claim = std::get<Claim>(checked);
  const std::shared_ptr<HostedMatch> match = find(claim.match_id);
  if (!match) return Rejection{"ticket", "this ticket's match is over"};
  return Pass{match, claim.seat};
}

std::shared_ptr<HostedMatch> Directory::watch(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  if (!open_plan_ || live_.empty()) return nullptr;
  if (!id.empty()) return live_.contains(id) ? live_.at(id) : nullptr;
  const auto running = std::find_if(live_.rbegin(), live_.rend(), [](const auto& entry) {
    return entry.second->status().state == MatchState::running;
  });
  return (running == live_.rend() ? live_.rbegin() : running)->second;
}

std::optional<MatchStatus> Directory::status(const std::string& id) const {
  if (const std::shared_ptr<HostedMatch> match = find(id)) return match->status();
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(
      over_, [&](const MatchStatus& status) { return status.setup.match_id == id; });
  return found == over_.end() ? std::nullopt : std::optional(*found);
}

std::vector<MatchStatus> Directory::statuses() const {
  const std::lock_guard lock(mutex_);
  std::vector<MatchStatus> all(over_.begin(), over_.end());
  for (const auto& [id, match] : live_) all.push_back(match->status());
  return all;
}

Census Directory::census() const {
  Census census;
  const auto count = [&](const MatchStatus& status) {
    ++census.matches[static_cast<std::size_t>(status.state)];
    census.players += status.players;
  };
  const std::lock_guard lock(mutex_);
  std::ranges::for_each(over_, count);
  for (const auto& [id, match] : live_) count(match->status());
  return census;
}

bool Directory::drain() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(draining_, true)) return false;
  for (const auto& [id, match] : live_) match->abort_if_waiting("the server is shutting down");
  changed_.notify_all();
  return true;
}

bool Directory::draining() const {
  const std::lock_guard lock(mutex_);
  return draining_;
}

void Directory::abort_all(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  for (const auto& [id, match] : live_) match->abort(reason);
}

void Directory::wait_until_drained() const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return draining_ && live_.empty(); });
}

}  // namespace pitwall
