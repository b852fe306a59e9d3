#pragma once

#include <condition_variable>
#include <map>

#include "server/net/hosted_match.hpp"

namespace pitwall {

/// The server's matches: those that live, and the statuses of the latest that are over.
/// Thread-safe.
class Directory {
 public:
  static constexpr std::size_t remembered_matches = 1024;

  struct Created {
    std::shared_ptr<HostedMatch> match;
    std::vector<std::string> tickets;  ///< For the players' seats, in order.
  };

  explicit Directory(Services& services) : services_(services) {}

  /// Gives the match its id and tickets, and starts its lobby.
  std::variant<Created, Rejection> create(MatchPlan plan);
  /// From now on players need no ticket: they share matches like this one.
  void open_lobby(MatchPlan plan);
  /// Where a player without a ticket goes, with a new ticket. `full` is a match that had no room.
  std::variant<Created, Rejection> walk_in(const std::shared_ptr<HostedMatch>& full);

  /// Null unless it lives.
  [[nodiscard]] std::shared_ptr<HostedMatch> find(const std::string& id) const;
  [[nodiscard]] std::shared_ptr<HostedMatch> find_by_ticket(const std::string& ticket) const;
  [[nodiscard]] std::optional<MatchStatus> status(const std::string& id) const;
  /// Those that are over in the order of their ends, then the rest.
  [[nodiscard]] std::vector<MatchStatus> statuses() const;
  [[nodiscard]] Census census() const;

  /// Refuses new matches and aborts those that wait for players. False if it was already draining.
  bool drain();
  [[nodiscard]] bool draining() const;
  void abort_all(const std::string& reason);
  /// Blocks until it is draining and no match lives.
  void wait_until_drained() const;

 private:
  std::variant<Created, Rejection> create_locked(MatchPlan plan);
  void retire(const MatchStatus& status);

  Services& services_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::map<std::string, std::shared_ptr<HostedMatch>> live_;
  std::deque<MatchStatus> over_;
  std::optional<MatchPlan> open_plan_;
  std::shared_ptr<HostedMatch> open_match_;
  bool draining_ = false;
};

}  // namespace pitwall
