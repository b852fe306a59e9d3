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

/// One match's booking on a clock thread, which lasts as long as this does.
class TickSlot {
 public:
  virtual ~TickSlot() = default;
  /// Counts only the clock threads, in the order given.
  [[nodiscard]] virtual std::size_t thread() const = 0;
  /// Where in each period its frames should close, from 0 to 1, to keep clear of the others'.
  [[nodiscard]] virtual double offset() const = 0;
  /// Its frames run, and have lately taken this much of the solver's work each.
  virtual void report(double work_per_frame, std::uint32_t frames_raced) = 0;
};

struct WatchedThread {
  enum class Role { clock, simulate, journal, unpaced, network };
  Role role;
  /// Runs a task on that thread. It is called from another.
  std::function<void(std::function<void()>)> post;
};

/// Asks each thread, a few times a second, how much CPU time it has used. That gives the tick
/// load, and a thread that does not answer is hung. Thread-safe.
class TickWatch {
 public:
  /// At least one thread is a clock. Destroy this before any of them.
  TickWatch(const OperationsConfig& config, Metrics& metrics, const Log& log,
            std::vector<WatchedThread> threads);
  ~TickWatch();

  /// Why /healthz should fail, if it should.
  [[nodiscard]] std::optional<std::string> hang() const;
  /// Null if the match would take the server past `max_tick_load`. A slot may outlive this. A match
  /// that `is_owed` one, since it has begun elsewhere, always gets it.
  [[nodiscard]] std::unique_ptr<TickSlot> book(double work_per_frame, std::size_t seats,
                                               bool is_owed = false);
  /// Whether a match as costly as the last that was let in would be refused.
  [[nodiscard]] bool at_limit() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall
