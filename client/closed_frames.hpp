#pragma once

#include "protocol/message.hpp"

namespace pitwall {

/// The frames that have been received and not yet run. They may come twice, and by two ways.
class ClosedFrames {
 public:
  struct Frame {
    std::vector<AppliedInput> inputs;
    std::vector<SeatChange> seat_changes;
  };

  /// Keeps those that are new. `frames` must not begin past `received()`.
  MaybeError add(const Frames& frames);
  /// Gives frame `taken()`, which must have been received.
  Frame take();
  /// Forgets those from `end` on that have not been taken.
  void cut_at(std::uint32_t end);
  void jump_to(std::uint32_t frame) { queued_ = {.first = frame}; }

  [[nodiscard]] std::uint32_t taken() const { return queued_.first; }
  [[nodiscard]] std::uint32_t received() const { return queued_.first + queued_.count; }

 private:
  Frames queued_;
};

}  // namespace pitwall
