#pragma once

#include <map>

#include "server/match/plan.hpp"

namespace pitwall {

/// Says what a match will cost from its own track and cars, by racing its first seconds. It counts
/// the solver's work, which is the same on every machine. Use it on one thread that may be slow.
class WorkEstimator {
 public:
  /// The mean of a frame. It remembers the content that it has lately raced.
  double work_per_frame(const MatchPlan& plan);

 private:
  std::map<LineupKey, double> known_;
};

}  // namespace pitwall
