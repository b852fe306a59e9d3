#include "server/net/loop.hpp"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>

namespace pitwall {

namespace asio = boost::asio;

struct Loop::Impl : asio::io_context {
  using asio::io_context::shutdown;
  std::thread thread;

  void serve(const Log& log) {
    const auto keep_running = asio::make_work_guard(*this);
    while (!stopped()) {
      try {
        run();
      } catch (const std::exception& error) {
        log.error(std::string("internal error: ") + error.what());
      }
    }
  }
};

Loop::Loop(const char* name, const Log& log) : impl_(std::make_unique<Impl>()) {
  // Asio opens its descriptors at the first timer, which might be when there are none to be had.
  const asio::steady_timer first_timer(*impl_);
  impl_->thread = std::thread([this, &log] { impl_->serve(log); });
  pthread_setname_np(impl_->thread.native_handle(), name);
}

Loop::~Loop() { stop(); }

void Loop::post(Task task) { asio::post(*impl_, std::move(task)); }

void Loop::stop() {
  if (!impl_->thread.joinable()) return;
  post([this] { impl_->stop(); });
  impl_->thread.join();
}

void Loop::discard_tasks() { impl_->shutdown(); }

asio::io_context& Loop::context() { return *impl_; }

struct Alarm::Impl {
  asio::steady_timer timer;
  /// A wait that has already expired cannot be cancelled, so each checks that it is the latest.
  std::uint64_t latest = 0;
};

Alarm::Alarm(Loop& loop) : impl_(std::make_shared<Impl>(asio::steady_timer(loop.context()))) {}

Alarm::~Alarm() = default;

void Alarm::set(Instant when, Task task) {
  impl_->timer.expires_at(when);
  impl_->timer.async_wait([weak = std::weak_ptr(impl_), turn = ++impl_->latest,
                           task = std::move(task)](boost::system::error_code) {
    const std::shared_ptr<Impl> alarm = weak.lock();
    if (alarm && alarm->latest == turn) task();
  });
}

void Alarm::cancel() {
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

void on_stop_signals(Loop& loop, Task task) {
  await_signal(std::make_shared<asio::signal_set>(loop.context(), SIGTERM, SIGINT),
               std::move(task));
}

}  // namespace pitwall
