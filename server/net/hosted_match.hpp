#pragma once

#include <mutex>

#include "server/match/match.hpp"
#include "server/net/match_status.hpp"
#include "server/net/services.hpp"

namespace pitwall {

/// Gives a match its thread, its clock and its disk. Call it from any thread; callbacks run on the
/// match's.
class HostedMatch : public std::enable_shared_from_this<HostedMatch> {
 public:
  using Joined = std::function<void(std::optional<Rejection>)>;
  using Over = std::function<void(const MatchStatus&)>;

  /// Its clock runs from the first call that is made on it.
  HostedMatch(Services& services, MatchPlan plan, std::unique_ptr<TickSlot> slot);

  void join(Entrant entrant, Joined joined);
  /// `fault` is what was wrong with the bytes after `messages`.
  void deliver(std::shared_ptr<Link> link, std::vector<Message> messages, MaybeError fault,
               Task done);
  void drop(std::shared_ptr<Link> link);
  void abort(std::string reason);
  /// Aborts it only if it still waits for a player to come.
  void abort_if_waiting(std::string reason);
  /// Runs once the replay is sealed, or at once if it is.
  void when_over(Over over);

  [[nodiscard]] MatchStatus status() const;
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::uint32_t physics_version() const { return physics_version_; }

 private:
  void post(Task change);
  void apply(const Task& change);
  void settle();
  void tick();
  void build();
  void record(std::vector<ReplayRecord> records);
  void seal();
  void conclude(std::optional<bool> durable);
  void report(const MatchEvent& event);
  void describe_lineup();
  void publish_progress();

  Services& services_;
  const std::string id_;
  const std::uint32_t physics_version_;
  Loop& loop_;

  // The match's loop owns these,
  Match match_;
  Match::Phase settled_phase_ = Match::Phase::lobby;
  Alarm alarm_;
  std::optional<Instant> alarm_time_;
  std::vector<Over> waiting_for_end_;

  std::unique_ptr<TickSlot> slot_;
  std::shared_ptr<MatchJournal> journal_;

  // and all share this.
  mutable std::mutex status_mutex_;
  MatchStatus status_;
};

}  // namespace pitwall
