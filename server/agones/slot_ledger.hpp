#pragma once

#include <cstdint>
#include <optional>

#include "server/agones/agones.hpp"

namespace pitwall {

/// An Agones counter: `capacity - count` match slots are free.
struct SlotCounter {
  std::int64_t count = 0;
  std::int64_t capacity = 0;
  bool operator==(const SlotCounter&) const = default;
};

/// Says what the counter should be. An allocation takes a slot before its match exists, so the
/// count may rightly be above the live matches; but only for a while. No clock and no I/O.
class SlotLedger {
 public:
  explicit SlotLedger(double patience_s) : patience_s_(patience_s) {}

  /// A server that is `retiring` offers no slot.
  [[nodiscard]] SlotCounter reconcile(SlotCounter seen, const Occupancy& server, double now_s,
                                      bool retiring = false);
  /// Whether no slot has been in use, and nothing undelivered, for the whole of its patience.
  [[nodiscard]] bool idle(double now_s) const;
  /// Whether it is empty, and has been retiring for the whole of its patience, which is the time
  /// that its replacement has to start.
  [[nodiscard]] bool retired(double now_s) const;

 private:
  std::int64_t unclaimed(std::int64_t surplus, double now_s);

  double patience_s_;
  std::uint64_t ended_before_ = 0;
  std::int64_t shortfall_before_ = 0;
  std::int64_t least_surplus_ = 0;  ///< Since
  double surplus_began_s_ = 0;      ///< this time.
  std::optional<double> idle_since_s_;
  std::optional<double> retiring_since_s_;
};

}  // namespace pitwall
