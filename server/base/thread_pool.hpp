#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "pitwall/sim/world.hpp"

namespace pitwall {

/// Threads to lend to one world at a time. The caller is one of them.
class ThreadPool {
 public:
  explicit ThreadPool(std::size_t threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// The pool must outlive whoever holds these.
  [[nodiscard]] Workers workers();

 private:
  using Job = std::function<void(std::size_t)>;

  void run(const Job& job);
  void take_jobs();
  void serve();
  void stop();

  int count_;
  const Job* job_ = nullptr;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::atomic<std::uint32_t> round_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace pitwall
