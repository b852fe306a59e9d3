#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace pitwall {

/// A thread that runs a task at once, and again after each pause, until this is destroyed.
class Periodic {
 public:
  Periodic(const char* name, std::chrono::duration<double> pause, std::function<void()> task);

 private:
  std::mutex mutex_;
  std::condition_variable_any stopped_;
  std::jthread thread_;
};

}  // namespace pitwall
