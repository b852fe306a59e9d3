#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "server/base/duration.hpp"

namespace pitwall {

/// Keeps work that can wait inside a CPU quota. Priority cannot: an idle core is free to the
/// scheduler, but what runs on it spends the quota, and then the kernel stops every thread.
/// Thread-safe.
class SpareTime {
 public:
  /// The whole process may use `cores`. Without that, nothing ever waits.
  explicit SpareTime(std::optional<double> cores) : cores_(cores) {}

  /// Nothing waits while this is off, as it is at first.
  void enforce(bool on) { enforced_ = on && cores_; }
  /// Call it between small pieces of work. It sleeps while the process has used too much, but
  /// never so long that the work stops.
  void give_way();

 private:
  /// How long the process would have to rest to be within its share.
  Duration debt();

  const std::optional<double> cores_;
  std::atomic<bool> enforced_ = false;
  std::mutex mutex_;
  Instant last_look_;
  double last_cpu_s_ = 0;
  double debt_s_ = 0;
};

}  // namespace pitwall
