#include "server/storage/disk_threads.hpp"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <condition_variable>
#include <mutex>
#include <set>
#include <utility>

namespace pitwall {

struct DiskThreads::Shared {
  static constexpr std::size_t max_tasks = 1 << 16;

  void run(std::function<void()>& task) {
    std::unique_lock lock(mutex);
    const auto began = running.insert(Clock::now());
    const bool wanted = !stopped;
    lock.unlock();
    if (wanted) task();
    task = nullptr;
    lock.lock();
    running.erase(began);
    if (--unfinished == 0) idle.notify_all();
  }

  // Not a `thread_pool`, which must join its threads.
  boost::asio::io_context context;
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keep_running{
      context.get_executor()};
  std::mutex mutex;
  std::condition_variable idle;
  std::multiset<Clock::time_point> running;
  std::size_t unfinished = 0;
  bool stopped = false;
};

DiskThreads::DiskThreads(const char* name, std::size_t count)
    : shared_(std::make_shared<Shared>()) {
  while (threads_.size() < count) {
    threads_.emplace_back([shared = shared_] { shared->context.run(); });
    pthread_setname_np(threads_.back().native_handle(), name);
  }
}

bool DiskThreads::post(std::function<void()> task) {
  const std::lock_guard lock(shared_->mutex);
  if (shared_->stopped || shared_->unfinished == Shared::max_tasks) return false;
  ++shared_->unfinished;
  boost::asio::post(shared_->context,
                    [&shared = *shared_, own = std::move(task)]() mutable { shared.run(own); });
  return true;
}

DiskThreads::Clock::duration DiskThreads::longest_run() const {
  const std::lock_guard lock(shared_->mutex);
  return shared_->running.empty() ? Clock::duration() : Clock::now() - *shared_->running.begin();
}

void DiskThreads::stop(Clock::duration patience) {
  std::unique_lock lock(shared_->mutex);
  const bool idle =
      shared_->idle.wait_for(lock, patience, [&] { return shared_->unfinished == 0; });
  shared_->stopped = true;
  shared_->keep_running.reset();
  lock.unlock();
  for (std::thread& thread : std::exchange(threads_, {})) idle ? thread.join() : thread.detach();
}

}  // namespace pitwall
