#pragma once

#include <string>

#include "pitwall/sim/counters.hpp"
#include "server/base/json_writer.hpp"

namespace pitwall::cli {

/// The solver's counters over a run of at least one frame.
class WorkTally {
 public:
  using Counter = std::uint64_t StepCounters::*;

  void add(const StepCounters& frame);

  [[nodiscard]] std::uint32_t frames() const { return frames_; }
  [[nodiscard]] double mean(Counter counter) const;
  /// The highest in any one frame.
  [[nodiscard]] std::uint64_t most(Counter counter) const { return most_.*counter; }

  /// Each counter by name, with its `mean` and `max`.
  [[nodiscard]] JsonObject json() const;
  [[nodiscard]] std::string table() const;

 private:
  std::uint32_t frames_ = 0;
  StepCounters total_;
  StepCounters most_;
};

}  // namespace pitwall::cli
