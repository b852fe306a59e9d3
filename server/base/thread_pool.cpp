#include "server/base/thread_pool.hpp"

#include <algorithm>

namespace pitwall {

ThreadPool::ThreadPool(std::size_t threads)
    : count_(static_cast<int>(std::max<std::size_t>(threads, 1))) {
  try {
    for (int i = 1; i < count_; ++i) threads_.emplace_back([this] { serve(); });
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

Workers ThreadPool::workers() {
  return {static_cast<std::size_t>(count_), [this](const Job& job) { run(job); }};
}

// The caller takes every job that no other thread has woken for, so a busy host only loses speed.
void ThreadPool::run(const Job& job) {
  job_ = &job;
  unfinished_ = count_;
  unclaimed_ = count_;
  ++round_;
  round_.notify_all();
  take_jobs();
  for (int left = unfinished_; left != 0; left = unfinished_) unfinished_.wait(left);
}

void ThreadPool::take_jobs() {
  for (int left = unclaimed_; left > 0; left = unclaimed_) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    (*job_)(static_cast<std::size_t>(count_ - left));
    if (--unfinished_ == 0) unfinished_.notify_one();
  }
}

void ThreadPool::serve() {
  for (std::uint32_t seen = round_; !stopping_; seen = round_) {
    take_jobs();
    round_.wait(seen);
  }
}

}  // namespace pitwall
