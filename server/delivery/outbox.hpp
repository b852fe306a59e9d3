#pragma once

#include <deque>
#include <mutex>

#include "server/delivery/courier.hpp"
#include "server/net/match_status.hpp"

namespace pitwall {

/// Tells the world of each ending: a webhook, and the replay's upload. What is not yet delivered is
/// a file `ID.webhook` or `ID.upload` in the replays' `outbox`, so it outlasts the process.
/// Thread-safe, and only `open` waits for the disk.
class Outbox {
 public:
  explicit Outbox(Services& services);

  /// Checks the settings, and reads what an earlier process left. Call it first,
  MaybeError open();
  /// and this once the store is open.
  void resume();
  /// The store is told to release the match once its ending is delivered or filed.
  void report(const MatchStatus& status);
  /// The process is ending: tries everything now, and keeps the pauses short.
  void hurry();
  void publish_levels();

  /// Whether anything about the match is undelivered.
  [[nodiscard]] bool holds(const std::string& match_id) const;
  /// How many deliveries are worth waiting for.
  [[nodiscard]] std::size_t pending() const;

 private:
  struct Lane {
    Lane(Services& services, Courier::Route route) : courier(services, std::move(route)) {}
    Courier courier;
    std::set<std::string> undelivered;
    std::vector<Parcel> left;       ///< By an earlier process, until `resume`.
    std::set<std::string> unfiled;  ///< The disk loop owns these.
  };
  using Texts = std::vector<std::pair<Lane*, std::string>>;

  void load(Lane& lane);
  void send(const MatchStatus& status, const std::vector<Lane*>& lanes);
  void file(const std::string& match_id, const Texts& texts);
  void release_if_safe(const std::string& match_id);
  void forget(Lane& lane, const std::string& match_id, bool delivered);

  Services& services_;
  const std::filesystem::path folder_;
  std::deque<Lane> lanes_;
  mutable std::mutex mutex_;  ///< For each lane's `undelivered`.
};

}  // namespace pitwall
