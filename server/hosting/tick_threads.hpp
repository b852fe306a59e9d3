#pragma once

#include <atomic>
#include <deque>

#include "server/base/spare_time.hpp"
#include "server/base/worker_pool.hpp"
#include "server/hosting/simulation_runner.hpp"
#include "server/hosting/tick_watch.hpp"

namespace pitwall {

/// The threads that one match runs on.
struct MatchThreads {
  Loop& loop;
  SimulationRunner::Post simulate;
  WorkerPool& journal_writer;
  WorkerPool& lobby_writer;
};

/// The threads that run matches, and the watch on them and on the network's.
class TickThreads {
 public:
  TickThreads(const OperationsConfig& config, Metrics& metrics, const Log& log,
              SpareTime& spare_time, Loop& network);

  /// For a new match. An unpaced one has no slot, and is kept apart from paced ones.
  MatchThreads threads_for(const TickSlot* slot);
  [[nodiscard]] TickWatch& watch() { return *watch_; }
  /// Whether unpaced matches are simulated only on a core that nothing else wants.
  void set_idle_only(bool on);

  /// As those of `Loop`. The second also ends the watch.
  void stop();
  void discard_tasks();

 private:
  const unsigned count_;
  std::deque<Loop> clocks_;
  /// They never run physics and keep their priority, so an unpaced match always answers.
  std::deque<Loop> unpaced_relays_;
  std::deque<Loop> unpaced_simulators_;
  /// With one to spare, so that one long step never holds every other match up.
  WorkerPool simulators_;
  WorkerPool journal_writer_;
  /// Apart, since an unpaced match writes as fast as it can, and no paced frame may wait for that.
  WorkerPool unpaced_journal_writer_;
  /// Apart too, since it writes whole tracks.
  WorkerPool lobby_writer_{"lobbies", 1, {}};
  std::atomic<std::size_t> unpaced_turn_ = 0;
  std::optional<TickWatch> watch_;
};

}  // namespace pitwall
