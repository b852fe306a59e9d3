#pragma once

#include "server/base/worker_pool.hpp"
#include "server/match/simulation.hpp"

namespace pitwall {

/// Runs one match's batches on a pool, or without a pool on the caller's thread. Use it on one
/// thread.
class SimulationRunner {
 public:
  /// `expected_work` is in the solver's units for a frame. `wake` asks from any thread for a call
  /// of `take`; a result that is in no hurry waits for the next call without it.
  SimulationRunner(std::shared_ptr<Simulation> simulation, WorkerPool* pool, double expected_work,
                   Task wake);

  /// Only once the last one's result has been taken.
  void start(Batch batch);
  /// An error is an exception that the simulation threw.
  std::optional<Result<BatchResult>> take();

  /// Of a frame, over the last two seconds or so.
  [[nodiscard]] double recent_work() const { return recent_work_; }

 private:
  struct Job;

  std::shared_ptr<Simulation> simulation_;
  WorkerPool* pool_;
  double recent_work_;
  Task wake_;
  std::shared_ptr<Job> job_;
};

}  // namespace pitwall
