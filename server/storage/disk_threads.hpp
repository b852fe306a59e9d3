#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace pitwall {

/// Threads for calls that may never come back. A task must own all that it uses, since a thread
/// that hangs is left behind.
class DiskThreads {
 public:
  using Clock = std::chrono::steady_clock;

  DiskThreads(const char* name, std::size_t count);
  ~DiskThreads() { stop({}); }

  /// False if too many tasks wait, or the threads have been stopped.
  bool post(std::function<void()> task);
  /// How long the oldest of the running tasks has run.
  [[nodiscard]] Clock::duration longest_run() const;
  /// Runs the tasks that wait, for this long at most.
  void stop(Clock::duration patience);

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  std::vector<std::thread> threads_;
};

}  // namespace pitwall
