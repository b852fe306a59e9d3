#include "server/hosting/simulation_runner.hpp"

#include <atomic>
#include <utility>

namespace pitwall {

struct SimulationRunner::Job {
  Job(std::shared_ptr<MatchSimulation> runs_on, Batch frames)
      : simulation(std::move(runs_on)), batch(std::move(frames)) {}

  std::shared_ptr<MatchSimulation> simulation;
  Batch batch;
  std::optional<Result<BatchResult>> result;
  // Each thread sets one of these and then reads the other, so one of them sees both.
  std::atomic<bool> urgent = false;
  std::atomic<bool> done = false;  ///< From then on, the match's thread owns `result`.

  void run() {
    try {
      BatchResult ran = simulation->run(batch);
      if (batch.urgent || ran.over || ran.frame < batch.end) urgent = true;
      result.emplace(std::move(ran));
    } catch (const std::exception& error) {
      urgent = true;
      result.emplace(Error{"", error.what()});
    }
    done = true;
  }
};

SimulationRunner::SimulationRunner(std::shared_ptr<MatchSimulation> simulation, Post post,
                                   double expected_work, Task wake)
    : simulation_(std::move(simulation)),
      post_(std::move(post)),
      recent_work_(expected_work),
      wake_(std::move(wake)) {}

void SimulationRunner::start(Batch batch) {
  job_ = std::make_shared<Job>(simulation_, std::move(batch));
  job_->urgent = hurried_;
  // The cheapest go first. So when the pool cannot do it all, only the costliest falls behind.
  post_(
      recent_work_, [job = job_] { job->run(); },
      [job = job_, wake = wake_] {
        if (job->urgent) wake();
      });
}

void SimulationRunner::hurry() {
  hurried_ = true;
  if (job_) job_->urgent = true;
}

std::optional<Result<BatchResult>> SimulationRunner::take() {
  if (!job_ || !job_->done) return std::nullopt;
  Result<BatchResult> result = *std::move(std::exchange(job_, nullptr)->result);
  if (!result) return result;
  for (const FrameCost& cost : result->costs) {
    recent_work_ +=
        (static_cast<double>(cost.counters.work) - recent_work_) / (2 * frames_per_second);
  }
  return result;
}

}  // namespace pitwall
