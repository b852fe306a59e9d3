#include "server/storage/disk_threads.hpp"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace pitwall {

struct DiskThreads::Shared {
  static constexpr std::size_t max_tasks = 1 << 16;

  void serve(std::size_t index) {
    std::unique_lock lock(mutex);
    for (;;) {
      has_work.wait(lock, [&] { return stopped || !tasks.empty(); });
      if (stopped) return;
      std::function<void()> task = std::move(tasks.front());
      tasks.pop_front();
      busy_since[index] = Clock::now();
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      busy_since[index].reset();
      task_ended.notify_all();
    }
  }

  [[nodiscard]] bool idle() const {
    return tasks.empty() &&
           std::ranges::none_of(busy_since, [](const auto& since) { return since.has_value(); });
  }

  std::mutex mutex;
  std::condition_variable has_work;
  std::condition_variable task_ended;
  std::deque<std::function<void()>> tasks;
  std::vector<std::optional<Clock::time_point>> busy_since;  ///< By thread.
  bool stopped = false;
};

DiskThreads::DiskThreads(const char* name, std::size_t count)
    : shared_(std::make_shared<Shared>()) {
  shared_->busy_since.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    threads_.emplace_back([shared = shared_, i] { shared->serve(i); });
    pthread_setname_np(threads_.back().native_handle(), name);
  }
}

bool DiskThreads::post(std::function<void()> task) {
  {
    const std::lock_guard lock(shared_->mutex);
    if (shared_->stopped || shared_->tasks.size() == Shared::max_tasks) return false;
    shared_->tasks.push_back(std::move(task));
  }
  shared_->has_work.notify_one();
  return true;
}

DiskThreads::Clock::duration DiskThreads::longest_run() const {
  const std::lock_guard lock(shared_->mutex);
  const Clock::time_point now = Clock::now();
  Clock::duration longest{};
  for (const auto& since : shared_->busy_since)
    longest = std::max(longest, now - since.value_or(now));
  return longest;
}

void DiskThreads::stop(Clock::duration patience) {
  std::deque<std::function<void()>> unrun;
  std::unique_lock lock(shared_->mutex);
  shared_->task_ended.wait_for(lock, patience, [&] { return shared_->idle(); });
  shared_->stopped = true;
  unrun.swap(shared_->tasks);
  const auto busy_since = shared_->busy_since;
  lock.unlock();
  shared_->has_work.notify_all();
  for (std::size_t i = 0; i < threads_.size(); ++i) {
    busy_since[i] ? threads_[i].detach() : threads_[i].join();
  }
  threads_.clear();
}

}  // namespace pitwall
