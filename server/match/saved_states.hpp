#pragma once

#include <deque>

#include "server/match/lockstep.hpp"

namespace pitwall {

/// The snapshots that bring a client into a running race: the present one for players, and a few
/// past ones for spectators who are kept behind.
class SavedStates {
 public:
  struct State {
    std::uint32_t frame = 0;
    std::uint64_t present = 0;
    Bytes snapshot;
  };

  explicit SavedStates(std::uint32_t delay_frames) : delay_frames_(delay_frames) {}

  /// Call after each frame.
  void keep_for_spectators(const Lockstep& lockstep);
  /// The newest that has no more than `frames` frames behind it, or null. It lasts until the next
  /// call.
  const State* newest_within(const Lockstep& lockstep, std::uint32_t frames);

 private:
  std::uint32_t delay_frames_;
  std::deque<State> past_;
  std::optional<State> current_;
};

}  // namespace pitwall
