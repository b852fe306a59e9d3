#pragma once

#include <atomic>
#include <deque>

#include "server/base/spare_time.hpp"
#include "server/base/worker_pool.hpp"
#include "server/hosting/tick_watch.hpp"

namespace pitwall {

/// The threads that one match runs on.
struct MatchThreads {
  Loop& loop;
  WorkerPool* simulators;  ///< Null for an unpaced match, which simulates on its loop.
  WorkerPool& journal_writer;
};

/// The threads that run matches, and the watch on them and on the network's.
class TickThreads {
 public:
  TickThreads(const OperationsConfig& config, Metrics& metrics, const Log& log,
              SpareTime& spare_time, Loop& network);

  /// For a new match. An unpaced one has no slot, and is kept apart from paced ones.
  MatchThreads threads_for(const TickSlot* slot);
  [[nodiscard]] TickWatch& watch() { return *watch_; }
  /// Whether unpaced matches run only on a core that nothing else wants.
  void set_idle_only(bool on);

  /// As those of `Loop`. The second also ends the watch.
  void stop();
  void discard_tasks();

 private:
  const unsigned count_;
  std::deque<Loop> clocks_;
  std::deque<Loop> unpaced_;
  /// With one to spare, so that one long step never holds every other match up.
  WorkerPool simulators_;
  WorkerPool journal_writer_;
  /// Apart, since a thread that gets only idle time must hold no lock that a clock needs.
  WorkerPool unpaced_journal_writer_;
  std::atomic<std::size_t> unpaced_turn_ = 0;
  std::optional<TickWatch> watch_;
};

}  // namespace pitwall
