#pragma once

#include "server/base/loop.hpp"
#include "server/match/simulation.hpp"

namespace pitwall {

/// Runs one match's batches on another thread. Use it on one thread.
class SimulationRunner {
 public:
  /// As `WorkerPool::post`.
  using Post = std::function<void(double rank, Task work, Task then)>;

  /// `expected_work` is in the solver's units for a frame. `wake` asks from any thread for a call
  /// of `take`; a result that is in no hurry waits for the next call without it.
  SimulationRunner(std::shared_ptr<MatchSimulation> simulation, Post post, double expected_work,
                   Task wake);

  /// Only once the last one's result has been taken.
  void start(Batch batch);
  /// From now on no result waits. Follow it with `take`, since one may be waiting already.
  void hurry();
  /// An error is an exception that the simulation threw.
  std::optional<Result<BatchResult>> take();

  /// Of a frame, over the last two seconds or so.
  [[nodiscard]] double recent_work() const { return recent_work_; }

 private:
  struct Job;

  std::shared_ptr<MatchSimulation> simulation_;
  Post post_;
  double recent_work_;
  Task wake_;
  bool hurried_ = false;
  std::shared_ptr<Job> job_;
};

}  // namespace pitwall
