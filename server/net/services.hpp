#pragma once

#include <atomic>
#include <deque>

#include "server/net/loop.hpp"
#include "server/ops/config.hpp"
#include "server/ops/metrics.hpp"

namespace pitwall {

/// What every part of one server shares. Each kind of work has threads of its own, so that disks,
/// scrapes and bakes never hold up a frame.
class Services {
 public:
  explicit Services(Config settings);
  ~Services() { stop(); }

  /// The thread for a new match. Unpaced matches are kept apart from paced ones.
  Loop& tick_loop(Pace pace);
  /// Ends every thread, and destroys the tasks that never ran.
  void stop();

  const Config config;
  const Log log;
  Metrics metrics;
  std::atomic<int> open_connections = 0;
  std::atomic<bool> stopping = false;

  Loop network{"network", log};  ///< Players' sockets.
  Loop admin{"admin", log};      ///< The admin port, and signals.
  Loop work{"work", log};        ///< Loading content and building races.
  Loop verify{"verify", log};
  Loop disk{"disk", log};

 private:
  std::deque<Loop> paced_;
  std::deque<Loop> unpaced_;
  std::atomic<std::size_t> paced_turn_ = 0;
  std::atomic<std::size_t> unpaced_turn_ = 0;
};

}  // namespace pitwall
