#pragma once

#include <optional>
#include <string>

#include "pitwall/sim/track.hpp"
#include "server/workshop/work_tally.hpp"

namespace pitwall::cli {

/// What a car or a track costs a server: the solver's work in a short race between bots, beside
/// that of the same race with a built-in in its place. It is the same on every machine.
struct CostReport {
  /// Each is empty if not even one car can start.
  static std::optional<CostReport> of(const CarSpec& car);
  static std::optional<CostReport> of(const TrackSpec& track);

  /// Of the built-in's mean work.
  [[nodiscard]] double multiple() const;
  [[nodiscard]] JsonObject json() const;
  [[nodiscard]] std::string text() const;

  std::size_t cars = 0;
  WorkTally tally;
  std::string_view builtin;
  WorkTally builtin_tally;
};

}  // namespace pitwall::cli
