#pragma once

#include <functional>
#include <memory>

#include "server/base/duration.hpp"
#include "server/base/log.hpp"
#include "server/base/wall_clock.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

// Threads, timers and signals, without Asio's headers.
namespace pitwall {

using Task = std::function<void()>;

inline Instant clock_now() { return std::chrono::steady_clock::now(); }

/// One thread that runs tasks in order. What belongs to a loop is touched only by its tasks.
class Loop {
 public:
  /// A task that throws is logged, and the loop goes on. `rest` runs after each task.
  Loop(const char* name, const Log& log, Task rest = {});
  ~Loop();

  /// From any thread.
  void post(Task task);
  /// Whether it runs only on a core that nothing else wants. Call it from a thread that does not.
  void set_idle_only(bool idle_only);
  /// Runs what has been posted so far, then ends the thread.
  void stop();
  /// Destroys the tasks that never ran. They may own sockets and timers of other loops, so stop
  /// every loop, then discard every loop's tasks, and only then destroy any.
  void discard_tasks();

  [[nodiscard]] boost::asio::io_context& context();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Runs one task on a loop at a given time. Set and cancel it on that loop.
class Timer {
 public:
  explicit Timer(Loop& loop);
  ~Timer();

  /// Replaces any earlier task, which then never runs.
  void set(Instant when, Task task);
  void cancel();

 private:
  struct Impl;
  std::shared_ptr<Impl> impl_;
};

/// A loop that runs a task at once, and again after each pause, until this is destroyed.
class Periodic {
 public:
  Periodic(const char* name, const Log& log, Duration pause, Task task)
      : loop_(name, log), pause_(pause), task_(std::move(task)) {
    loop_.post([this] { run(); });
  }
  ~Periodic() { loop_.stop(); }

 private:
  void run() {
    task_();
    timer_.set(clock_now() + pause_, [this] { run(); });
  }

  Loop loop_;
  Timer timer_{loop_};
  const Duration pause_;
  const Task task_;
};

/// Runs `task` on the loop for each SIGTERM and SIGINT, for as long as the loop lives.
void on_stop_signals(Loop& loop, Task task);
/// The same for SIGUSR1.
void on_suspend_signal(Loop& loop, Task task);

}  // namespace pitwall
