#pragma once

#include <mutex>

#include "server/delivery/retry_queue.hpp"
#include "server/hosting/match_status.hpp"
#include "server/storage/replay_store.hpp"

namespace pitwall {

/// Tells the world of each ending: a webhook, and the replay's upload. What is not yet delivered is
/// a file `ID.webhook` or `ID.upload` in the replays' `outbox`, so it outlasts the process.
/// Thread-safe, and only `resume` waits for the disk.
class Outbox {
 public:
  Outbox(const DeliveryConfig& config, const Log& log, Metrics& metrics, ReplayStore& store,
         Loop& delivery, Loop& disk, std::vector<RetryQueue::Route> routes);

  /// Call it once the store has recovered, before any `report`. From then on it takes over what
  /// stopped servers have left for this one's receivers.
  void resume();
  /// The store is told to release the match once its ending is delivered or filed.
  void report(const MatchStatus& status);
  /// The process is ending: tries everything now, and keeps the pauses short.
  void hurry();
  void publish_levels();
  /// Call it before the loops stop, since answers are posted to them.
  void stop();

  /// How many deliveries are worth waiting for.
  [[nodiscard]] std::size_t pending() const;

 private:
  [[nodiscard]] bool is_own_receiver(const std::string& kind, const std::string& receiver) const;
  bool take_charge_of(const std::string& kind, const std::string& match_id);
  void send(const MatchStatus& status, const Receivers& receivers);
  void enqueue(Delivery delivery);

  // On the disk loop.
  void take_over();
  void file(const std::vector<Delivery>& deliveries, const Receivers& receivers);
  void finish(const Delivery& delivery, bool delivered);
  void release_if_safe(const std::string& match_id);

  const Log& log_;
  ReplayStore& store_;
  Loop& delivery_;
  Loop& disk_;
  Receivers receivers_;
  std::map<std::string, RetryQueue> queues_;  ///< By kind.
  mutable std::mutex mutex_;
  std::map<std::string, std::set<std::string>> undelivered_;  ///< By kind, under `mutex_`.
  std::atomic<bool> hurrying_ = false;

  // The disk loop owns these.
  std::optional<OutboxFolder> folder_;
  std::set<std::string> unfiled_;  ///< By the name that the file would have.
  std::size_t for_others_ = 0;     ///< The most that the log has told of.
  std::size_t untaken_ = 0;
  Timer next_look_;
};

}  // namespace pitwall
