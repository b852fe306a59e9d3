#include "server/hosting/simulation_runner.hpp"

#include <atomic>
#include <utility>

namespace pitwall {

struct SimulationRunner::Job {
  Job(std::shared_ptr<Simulation> runs_on, Batch frames)
      : simulation(std::move(runs_on)), batch(std::move(frames)) {}

  std::shared_ptr<Simulation> simulation;
  Batch batch;
  std::optional<Result<BatchResult>> result;
  bool urgent = true;
  std::atomic<bool> done = false;  ///< From then on, the match's thread owns `result`.

  void run() {
    try {
      BatchResult ran = simulation->run(batch);
      urgent = batch.urgent || ran.over || ran.frame < batch.end;
      result.emplace(std::move(ran));
    } catch (const std::exception& error) {
      result.emplace(Error{"", error.what()});
    }
    done.store(true, std::memory_order_release);
  }
};

SimulationRunner::SimulationRunner(std::shared_ptr<Simulation> simulation, WorkerPool* pool,
                                   double expected_work, Task wake)
    : simulation_(std::move(simulation)),
      pool_(pool),
      recent_work_(expected_work),
      wake_(std::move(wake)) {}

void SimulationRunner::start(Batch batch) {
  job_ = std::make_shared<Job>(simulation_, std::move(batch));
  if (pool_ == nullptr) return job_->run();
  // The cheapest go first. So when the pool cannot do it all, only the costliest falls behind.
  pool_->post(
      recent_work_, [job = job_] { job->run(); },
      [job = job_, wake = wake_] {
        if (job->urgent) wake();
      });
}

std::optional<Result<BatchResult>> SimulationRunner::take() {
  if (!job_ || !job_->done.load(std::memory_order_acquire)) return std::nullopt;
  Result<BatchResult> result = *std::move(std::exchange(job_, nullptr)->result);
  if (!result) return result;
  for (const FrameCost& cost : result->costs) {
    recent_work_ +=
        (static_cast<double>(cost.counters.work) - recent_work_) / (2 * frames_per_second);
  }
  return result;
}

}  // namespace pitwall
