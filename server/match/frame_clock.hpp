#pragma once

#include <algorithm>

#include "server/match/plan.hpp"

namespace pitwall {

inline constexpr Duration frame_period = Duration(std::chrono::seconds(1)) / frames_per_second;

inline std::uint32_t frames_in(Duration time) {
  return static_cast<std::uint32_t>(time / frame_period);
}

/// When each frame of a paced match is due. Frames keep to a grid, so small delays do not add up.
class FrameClock {
 public:
  /// After a longer stall the rest is forgiven, since players cannot act in a burst of frames.
  static constexpr int max_catch_up_frames = 4;

  explicit FrameClock(Instant start = {}) : due_(start + frame_period) {}

  /// The last time up to `now` that is a whole number of frames, and the share `offset` of one,
  /// after the epoch.
  static Instant last_tick(Instant now, double offset) {
    const auto shift = std::chrono::duration_cast<Duration>(frame_period * offset);
    return now - (now.time_since_epoch() + frame_period - shift) % frame_period;
  }

  [[nodiscard]] Instant due() const { return due_; }
  /// For good. A match that goes on takes a new clock.
  void stop() { stopped_ = true; }
  [[nodiscard]] bool stopped() const { return stopped_; }

  /// Whether a frame so late makes the clock pass over some of the grid.
  static constexpr bool slips(Duration lateness) {
    return lateness > max_catch_up_frames * frame_period;
  }

  /// Notes that the frame closed at `now`, and gives how late that was.
  Duration tick(Instant now) {
    const Duration lateness = now - due_;
    const Duration forgiven = std::max(lateness - max_catch_up_frames * frame_period, Duration());
    // In whole frames, or the matches of a thread would all fall due together after its stall.
    due_ += (forgiven / frame_period + 1) * frame_period;
    return lateness;
  }

 private:
  Instant due_;
  bool stopped_ = false;
};

}  // namespace pitwall
