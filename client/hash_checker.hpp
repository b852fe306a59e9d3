#pragma once

#include <deque>

#include "protocol/message.hpp"

namespace pitwall {

/// Pairs the server's hashes with a client's own. Either may come first, since the server simulates
/// behind the frames that it sends.
class HashChecker {
 public:
  struct Pair {
    std::uint32_t frame = 0;
    std::uint64_t ours = 0;
    std::uint64_t theirs = 0;
  };

  /// Call it after each step.
  void record(const Race& race);
  /// Those that came before are ignored.
  void receive(std::span<const FrameHash> theirs);
  /// The race has jumped to a snapshot with `frames` behind it.
  void restart_at(std::uint32_t frames);
  /// Each pair once, in order of frame.
  std::optional<Pair> next(const Race& race);

 private:
  std::deque<FrameHash> ours_;
  std::deque<FrameHash> theirs_;
  std::uint32_t next_frame_ = 0;
};

}  // namespace pitwall
