#pragma once

#include "pitwall/protocol/replay.hpp"

namespace pitwall {

/// Follows a match to give each `SeatResult`, which no single state of its race holds.
class SeatTracker {
 public:
  explicit SeatTracker(std::span<const SeatSetup> seats);

  /// Call it after each step. It is enough to call it before and after each step in which a car
  /// finishes.
  void observe(const Race& race);
  /// In order of frame.
  void take(std::span<const SeatNote> notes);

  /// By seat, up to the frame that `race` has reached.
  [[nodiscard]] std::vector<SeatResult> results(const Race& race) const;

 private:
  struct Seat {
    SeatResult result;
    std::optional<std::uint32_t> away_since;
    double earlier_rounds_s = 0;
  };

  std::vector<Seat> seats_;
  std::uint32_t round_ = 0;
};

/// Whether the note says that the seat's player came or went.
bool changes_presence(const SeatNote& note);

}  // namespace pitwall
