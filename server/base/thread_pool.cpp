#include "server/base/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <latch>

namespace pitwall {

struct ThreadPool::Impl {
  using Job = std::function<void(std::size_t)>;

  /// Shared, since a thread may wake only after its round has ended.
  struct Round {
    const Job& job;
    const std::size_t jobs;
    std::atomic<std::size_t> next = 0;
    std::latch unfinished{static_cast<std::ptrdiff_t>(jobs)};

    void take_jobs() {
      for (std::size_t index = next++; index < jobs; index = next++) {
        job(index);
        unfinished.count_down();
      }
    }
  };

  /// The caller takes every job that no other thread has woken for, so a busy host only loses
  /// speed.
  void run(const Job& job) {
    const std::shared_ptr<Round> round(new Round{job, threads});
    for (std::size_t i = 1; i < threads; ++i)
      boost::asio::post(pool, [round] { round->take_jobs(); });
    round->take_jobs();
    round->unfinished.wait();
  }

  const std::size_t threads;
  boost::asio::thread_pool pool{threads - 1};
};

ThreadPool::ThreadPool(std::size_t threads) : impl_(new Impl{std::max<std::size_t>(threads, 1)}) {}

ThreadPool::~ThreadPool() = default;

Workers ThreadPool::workers() { return {impl_->threads, std::bind_front(&Impl::run, impl_.get())}; }

}  // namespace pitwall
