#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/base/log.hpp"
#include "server/config/operations_config.hpp"
#include "server/telemetry/metrics.hpp"

namespace pitwall {

/// One match's booking on a paced thread, which lasts as long as this does.
class TickSlot {
 public:
  virtual ~TickSlot() = default;
  /// Counts only the paced threads, in the order given.
  [[nodiscard]] virtual std::size_t thread() const = 0;
  /// Where in each period its frames should close, from 0 to 1, to keep clear of the others'.
  [[nodiscard]] virtual double beat() const = 0;
  /// Its frames run from now on.
  virtual void start() = 0;
};

struct WatchedThread {
  enum class Role { paced, unpaced, network };
  Role role;
  /// Runs a task on that thread. It is called from another.
  std::function<void(std::function<void()>)> post;
};

/// Asks each thread, a few times a second, how much CPU time it has used. That gives the tick
/// load, and a thread that does not answer is hung. Thread-safe.
class TickWatch {
 public:
  /// At least one thread is paced. Destroy this before any of them.
  TickWatch(const OperationsConfig& config, Metrics& metrics, const Log& log,
            std::vector<WatchedThread> threads);
  ~TickWatch();

  /// Why /healthz should fail, if it should.
  [[nodiscard]] std::optional<std::string> hang() const;
  /// Null if the match would take every paced thread past `max_tick_load`. A slot may outlive this.
  [[nodiscard]] std::unique_ptr<TickSlot> book(std::size_t seats);
  /// Whether a match as large as the last that was asked for would be refused.
  [[nodiscard]] bool at_limit() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall
