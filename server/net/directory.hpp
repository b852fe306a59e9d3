#pragma once

#include <condition_variable>
#include <map>

#include "server/net/hosted_match.hpp"
#include "server/net/tickets.hpp"

namespace pitwall {

/// What a good ticket proves.
struct Pass {
  std::shared_ptr<HostedMatch> match;
  std::optional<std::uint8_t> seat;  ///< Empty for a spectator.
};

/// The server's matches: those that live, and the statuses of the latest that are over.
/// Thread-safe.
class Directory {
 public:
  static constexpr std::size_t remembered_matches = 1024;

  struct Created {
    std::shared_ptr<HostedMatch> match;
    std::vector<std::string> tickets;  ///< For the players' seats, in order.
  };
  using Placed = std::variant<std::shared_ptr<HostedMatch>, Rejection>;

  explicit Directory(Services& services) : services_(services) {}

  /// Gives the match its id and tickets, and starts its lobby.
  std::variant<Created, Rejection> create(MatchPlan plan);
  /// From now on players need no ticket: they share matches like this one.
  void open_lobby(MatchPlan plan);
  /// Where a player without a ticket goes. `full` is a match that had no room.
  Placed walk_in(const std::shared_ptr<HostedMatch>& full);

  /// Null unless it lives.
  [[nodiscard]] std::shared_ptr<HostedMatch> find(const std::string& id) const;
  [[nodiscard]] std::variant<Pass, Rejection> check_ticket(const std::string& ticket) const;
  /// For a spectator without a ticket: null unless the lobby is open. No id means the newest match
  /// that runs, or else the newest.
  [[nodiscard]] std::shared_ptr<HostedMatch> watch(const std::string& id) const;
  [[nodiscard]] std::optional<MatchStatus> status(const std::string& id) const;
  /// Those that are over in the order of their ends, then the rest.
  [[nodiscard]] std::vector<MatchStatus> statuses() const;
  [[nodiscard]] Census census() const;

  /// Good for `ticket_ttl_s` from now. No seat means a spectator.
  [[nodiscard]] std::string issue_ticket(const std::string& id,
                                         std::optional<std::uint8_t> seat) const;

  /// Refuses new matches and aborts those that wait for players. False if it was already draining.
  bool drain();
  [[nodiscard]] bool draining() const;
  void abort_all(const std::string& reason);
  /// Blocks until it is draining and no match lives.
  void wait_until_drained() const;

 private:
  Placed create_locked(MatchPlan plan);
  void retire(const MatchStatus& status);

  Services& services_;
  const TicketOffice tickets_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::map<std::string, std::shared_ptr<HostedMatch>> live_;
  std::deque<MatchStatus> over_;
  std::optional<MatchPlan> open_plan_;
  std::shared_ptr<HostedMatch> open_match_;
  bool draining_ = false;
};

}  // namespace pitwall
