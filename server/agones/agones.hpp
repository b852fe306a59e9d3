#pragma once

#include <functional>
#include <memory>

#include "server/base/log.hpp"
#include "server/config/operations_config.hpp"
#include "server/telemetry/metrics.hpp"

namespace pitwall {

/// What the fleet needs to know of a server.
struct Occupancy {
  std::size_t live_matches = 0;
  std::uint64_t ended_matches = 0;  ///< Since the start.
  std::size_t max_matches = 0;
  bool healthy = true;       ///< As /healthz says.
  bool accepting = true;     ///< As /readyz says, and not at its limit of tick load.
  bool undelivered = false;  ///< A webhook or an upload still waits.
};

/// Keeps the Agones sidecar told, from a thread of its own, and tries again for as long as the
/// sidecar does not answer. Make it once the ports are open.
class Agones {
 public:
  /// The node's address, and its ports that lead to `listen` and `web`. A port of 0 is not mapped.
  using Placed = std::function<void(std::string host, std::uint16_t listen, std::uint16_t web)>;

  /// What it calls on that thread.
  struct Hooks {
    std::function<Occupancy()> look;
    Placed placed;
    /// Stops the server, unless a match has come since the last look.
    std::function<void()> drain_if_empty;
  };

  Agones(const OperationsConfig& config, Metrics& metrics, const Log& log, Hooks hooks);
  /// Tells Agones to delete the pod, so destroy it only when all is delivered.
  ~Agones();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall
