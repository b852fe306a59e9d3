#pragma once

#include <atomic>
#include <deque>

#include "server/base/loop.hpp"
#include "server/base/spare_time.hpp"
#include "server/hosting/tick_watch.hpp"

namespace pitwall {

/// The threads that run matches, and the watch on them and on the network's.
class TickThreads {
 public:
  TickThreads(const OperationsConfig& config, Metrics& metrics, const Log& log,
              SpareTime& spare_time, Loop& network);

  /// The thread for a new match. An unpaced one has no slot, and is kept apart from paced ones.
  Loop& loop_for(const TickSlot* slot);
  [[nodiscard]] TickWatch& watch() { return *watch_; }
  /// Whether unpaced matches run only on a core that nothing else wants.
  void set_idle_only(bool on);

  /// As those of `Loop`. The second also ends the watch.
  void stop();
  void discard_tasks();

 private:
  std::deque<Loop> paced_;
  std::deque<Loop> unpaced_;
  std::atomic<std::size_t> unpaced_turn_ = 0;
  std::optional<TickWatch> watch_;
};

}  // namespace pitwall
