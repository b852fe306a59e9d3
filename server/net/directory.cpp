#include "server/net/directory.hpp"

#include <algorithm>
#include <utility>

#include "server/ops/secrets.hpp"

namespace pitwall {
namespace {

/// A ticket begins with its match's id, so that finding the match needs no look-up by secret.
std::string new_ticket(const std::string& match_id) { return match_id + "." + random_hex(16); }

}  // namespace

std::variant<Directory::Created, Rejection> Directory::create(MatchPlan plan) {
  const std::lock_guard lock(mutex_);
  return create_locked(std::move(plan));
}

std::variant<Directory::Created, Rejection> Directory::create_locked(MatchPlan plan) {
  if (draining_) return Rejection{"draining", "the server is shutting down"};
  if (live_.size() >= services_.config.max_matches) {
    return Rejection{"full", "the server has its limit of " + std::to_string(live_.size()) +
                                 " matches (max_matches)"};
  }
  Created created;
  plan.id = random_hex(8);
  for (SeatPlan& seat : plan.seats) {
    if (!seat.bot && !plan.open) seat.ticket = created.tickets.emplace_back(new_ticket(plan.id));
  }
  services_.log.info("match " + plan.id + ": created on " + plan.track.name);
  created.match = std::make_shared<HostedMatch>(services_, std::move(plan));
  live_[created.match->id()] = created.match;
  created.match->when_over([this](const MatchStatus& status) { retire(status); });
  return created;
}

void Directory::open_lobby(MatchPlan plan) {
  const std::lock_guard lock(mutex_);
  open_plan_ = std::move(plan);
}

std::variant<Directory::Created, Rejection> Directory::walk_in(
    const std::shared_ptr<HostedMatch>& full) {
  const std::lock_guard lock(mutex_);
  if (!open_plan_) return Rejection{"ticket", "this server admits only players with a ticket"};
  if (!open_match_ || open_match_ == full) {
    open_plan_->seed = random_seed();
    auto created = create_locked(*open_plan_);
    if (std::holds_alternative<Rejection>(created)) return created;
    open_match_ = std::get<Created>(created).match;
  }
  return Created{open_match_, {new_ticket(open_match_->id())}};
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

std::shared_ptr<HostedMatch> Directory::find_by_ticket(const std::string& ticket) const {
  return find(ticket.substr(0, ticket.find('.')));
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
