#include "server/base/loop.hpp"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <mutex>
#include <thread>
#include <utility>

namespace pitwall {

namespace asio = boost::asio;

struct Loop::Impl : asio::io_context {
  /// A task throws this to end its thread, and the next thread takes over the rest.
  struct Relieved {};

  using asio::io_context::shutdown;
  Impl(const char* thread_name, const Log& errors, Task between)
      : name(thread_name), log(errors), rest(std::move(between)) {}

  const char* name;
  const Log& log;
  const Task rest;
  asio::executor_work_guard<executor_type> keep_running{get_executor()};
  std::mutex mutex;
  std::thread thread;
  bool idle_only = false;

  void start_thread() {
    thread = std::thread([this, earlier = std::move(thread)]() mutable {
      pthread_setname_np(pthread_self(), name);
      if (earlier.joinable()) earlier.join();
      serve();
    });
  }

  void serve() {
    while (!stopped()) {
      try {
        if (!rest) run();
        while (run_one() > 0) rest();
      } catch (const Relieved&) {
        return;
      } catch (const std::exception& error) {
        log.error(std::string("internal error: ") + error.what());
      }
    }
  }
};

Loop::Loop(const char* name, const Log& log, Task rest)
    : impl_(std::make_unique<Impl>(name, log, std::move(rest))) {
  // Asio opens its descriptors at the first timer, which might be when there are none to be had.
  const asio::steady_timer first_timer(*impl_);
  impl_->start_thread();
}

Loop::~Loop() { stop(); }

void Loop::post(Task task) { asio::post(*impl_, std::move(task)); }

void Loop::set_idle_only(bool idle_only) {
  const std::lock_guard lock(impl_->mutex);
  if (!impl_->thread.joinable() || std::exchange(impl_->idle_only, idle_only) == idle_only) return;
  if (idle_only) {
    const sched_param none{};
    pthread_setschedparam(impl_->thread.native_handle(), SCHED_IDLE, &none);
    return;
  }
  // Only a privileged thread may take its priority back, but a new one has its maker's.
  post([] { throw Impl::Relieved(); });
  impl_->start_thread();
}

void Loop::stop() {
  std::unique_lock lock(impl_->mutex);
  std::thread last = std::move(impl_->thread);
  lock.unlock();
  if (!last.joinable()) return;
  post([this] { impl_->stop(); });
  last.join();
}

void Loop::discard_tasks() { impl_->shutdown(); }

asio::io_context& Loop::context() { return *impl_; }

struct Timer::Impl {
  asio::steady_timer timer;
  /// A wait that has already expired cannot be cancelled, so each checks that it is the latest.
  std::uint64_t latest = 0;
};

Timer::Timer(Loop& loop) : impl_(std::make_shared<Impl>(asio::steady_timer(loop.context()))) {}

Timer::~Timer() = default;

void Timer::set(Instant when, Task task) {
  impl_->timer.expires_at(when);
  impl_->timer.async_wait([weak = std::weak_ptr(impl_), turn = ++impl_->latest,
                           task = std::move(task)](boost::system::error_code) {
    const std::shared_ptr<Impl> timer = weak.lock();
    if (timer && timer->latest == turn) task();
  });
}

void Timer::cancel() {
  ++impl_->latest;
  impl_->timer.cancel();
}

namespace {

void await_signal(const std::shared_ptr<asio::signal_set>& signals, Task task) {
  signals->async_wait([signals, task = std::move(task)](boost::system::error_code error, int) {
    if (error) return;
    task();
    await_signal(signals, task);
  });
}

}  // namespace

void on_suspend_signal(Loop& loop, Task task) {
  await_signal(std::make_shared<asio::signal_set>(loop.context(), SIGUSR1), std::move(task));
}

void on_stop_signals(Loop& loop, Task task) {
  await_signal(std::make_shared<asio::signal_set>(loop.context(), SIGTERM, SIGINT),
               std::move(task));
}

}  // namespace pitwall
