#pragma once

#include <atomic>
#include <deque>

#include "server/base/loop.hpp"
#include "server/base/spare_time.hpp"
#include "server/config/config.hpp"
#include "server/hosting/tick_watch.hpp"
#include "server/match/track_shelf.hpp"
#include "server/storage/replay_store.hpp"
#include "server/telemetry/metrics.hpp"
#include "server/transport/datagram_port.hpp"

namespace pitwall {

/// What every part of one server shares. Each kind of work has threads of its own, so that disks,
/// scrapes and bakes never hold up a frame.
class Services {
 public:
  explicit Services(Config settings);
  ~Services() { stop(); }

  /// The thread for a new match. An unpaced one has no slot, and is kept apart from paced ones.
  Loop& tick_loop(const TickSlot* slot);
  /// While this is on, unpaced matches, bakes and verifies get only the time that nothing else
  /// wants. Call it on the admin loop.
  void put_paced_first(bool on);
  /// Ends every thread, and destroys the tasks that never ran.
  void stop();

  const Config config;
  const Log log;
  Metrics metrics;
  DatagramPort udp{metrics};
  SpareTime spare_time;
  TrackShelf tracks;
  std::atomic<int> open_connections = 0;
  std::atomic<bool> stopping = false;

  Loop network{"network", log};        ///< Players' sockets.
  Loop admin{"admin", log};            ///< The admin port, and signals.
  Loop delivery{"delivery", log};      ///< Webhooks and uploads.
  Loop disk{"disk", log};              ///< Every file but the replays that are being written.
  Loop orders{"orders", log, rest()};  ///< Loading the content of new matches.
  Loop work{"work", log, rest()};      ///< Players' cars, and building races.
  Loop verify{"verify", log, rest()};

  std::unique_ptr<TickWatch> watch;
  std::unique_ptr<ReplayStore> store;  ///< The server opens it before anything runs.

 private:
  Task rest() {
    return [this] { spare_time.give_way(); };
  }
  std::vector<Loop*> background_loops();

  std::deque<Loop> paced_;
  std::deque<Loop> unpaced_;
  std::atomic<std::size_t> unpaced_turn_ = 0;
};

}  // namespace pitwall
