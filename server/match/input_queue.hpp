#pragma once

#include <deque>

#include "pitwall/protocol/message.hpp"

namespace pitwall {

/// What one seat has asked for and no frame has yet taken. Each input acts once, in the order sent.
class InputQueue {
 public:
  static constexpr std::uint32_t max_frames_ahead = 10 * frames_per_second;
  static constexpr std::size_t max_waiting = 128;
  /// More than this wait for the next frame, which bounds what one player can make the others read.
  static constexpr std::size_t max_per_frame = 4;

  /// Ignores an input that is not the next in sequence. An error is the client's fault.
  MaybeError push(const AskedInput& input, std::uint32_t open_frame);
  /// Moves the inputs that `frame` runs with to `out`.
  void take(std::uint8_t seat, std::uint32_t frame, std::vector<AppliedInput>& out);

  [[nodiscard]] std::uint32_t next_sequence() const { return next_sequence_; }

 private:
  std::deque<AskedInput> waiting_;
  std::uint32_t next_sequence_ = 0;
};

}  // namespace pitwall
