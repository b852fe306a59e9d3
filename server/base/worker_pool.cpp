#include "server/base/worker_pool.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

namespace pitwall {

struct WorkerPool::Shared {
  struct Job {
    Task work;
    Task then;
  };
  struct Worker {
    Worker() { sem_init(&wake, 0, 0); }
    ~Worker() { sem_destroy(&wake); }

    /// Not a condition variable, whose signal can wait for a thread that was signalled before.
    sem_t wake{};
    Task own;
    bool busy = false;
  };

  void serve(Worker& worker) {
    std::unique_lock lock(mutex);
    while (!stopped) {
      std::erase(idle, &worker);
      if (!worker.own && jobs.empty()) {
        idle.push_back(&worker);
        lock.unlock();
        sem_wait(&worker.wake);
        lock.lock();
        continue;
      }
      Job job = worker.own ? Job{std::exchange(worker.own, nullptr)}
                           : std::move(jobs.extract(jobs.begin()).mapped());
      worker.busy = true;
      lock.unlock();
      run(std::exchange(job, {}));
      lock.lock();
      worker.busy = false;
      job_ended.notify_all();
    }
  }

  void run(const Job& job) {
    job.work();
    const std::shared_lock lock(outside_mutex);
    if (job.then && outside_lasts) job.then();
  }

  std::mutex mutex;
  std::condition_variable job_ended;
  std::multimap<double, Job> jobs;
  std::deque<Worker> workers;
  std::vector<Worker*> idle;  ///< The last has the warmest cache.
  bool stopped = false;

  // Apart from the rest, so that `post` never waits for a `then`.
  std::shared_mutex outside_mutex;
  bool outside_lasts = true;
};

WorkerPool::WorkerPool(const char* name, std::size_t threads, const Task& prepare)
    : size_(threads), shared_(std::make_shared<Shared>()) {
  shared_->workers.resize(threads);
  for (Shared::Worker& worker : shared_->workers) {
    threads_.emplace_back([shared = shared_, &worker, prepare] {
      if (prepare) prepare();
      shared->serve(worker);
    });
    pthread_setname_np(threads_.back().native_handle(), name);
  }
}

void WorkerPool::post(double rank, Task work, Task then) {
  std::unique_lock lock(shared_->mutex);
  if (shared_->stopped) return;
  shared_->jobs.emplace(rank, Shared::Job{std::move(work), std::move(then)});
  if (shared_->idle.empty()) return;
  Shared::Worker& worker = *shared_->idle.back();
  shared_->idle.pop_back();
  lock.unlock();
  sem_post(&worker.wake);
}

void WorkerPool::post_to(std::size_t thread, Task work) {
  Shared::Worker& worker = shared_->workers[thread];
  std::unique_lock lock(shared_->mutex);
  worker.own = std::move(work);
  lock.unlock();
  sem_post(&worker.wake);
}

void WorkerPool::stop() {
  if (threads_.empty()) return;
  std::unique_lock lock(shared_->mutex);
  shared_->job_ended.wait_for(lock, std::chrono::seconds(1), [&] {
    return shared_->jobs.empty() && std::ranges::none_of(shared_->workers, &Shared::Worker::busy);
  });
  shared_->stopped = true;
  const auto unrun = std::exchange(shared_->jobs, {});
  std::vector<bool> busy;
  for (const Shared::Worker& worker : shared_->workers) busy.push_back(worker.busy);
  lock.unlock();
  for (std::size_t i = 0; i < threads_.size(); ++i) {
    sem_post(&shared_->workers[i].wake);
    busy[i] ? threads_[i].detach() : threads_[i].join();
  }
  threads_.clear();
  const std::lock_guard outside(shared_->outside_mutex);
  shared_->outside_lasts = false;
}

}  // namespace pitwall
