#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "server/base/loop.hpp"

namespace pitwall {

/// Threads that take the job of the lowest rank first, and jobs of one rank in order. Asio's pool
/// has no ranks, and cannot leave behind a thread that hangs. Thread-safe.
class WorkerPool {
 public:
  /// Each thread runs `prepare` first.
  WorkerPool(const char* name, std::size_t threads, const Task& prepare);
  ~WorkerPool() { stop(); }

  /// `work` must own all that it uses. `then` follows it on the same thread, unless the pool has
  /// stopped by then, and must be quick.
  void post(double rank, Task work, Task then = {});
  /// For that thread alone, before any job. It replaces one that has yet to run.
  void post_to(std::size_t thread, Task work);
  /// Runs the jobs that wait, for a second at most.
  void stop();

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  struct Shared;
  std::size_t size_;
  std::shared_ptr<Shared> shared_;
  std::vector<std::thread> threads_;
};

}  // namespace pitwall
