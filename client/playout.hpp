#pragma once

#include "client/closed_frames.hpp"

namespace pitwall {

/// Paces a spectator's frames, which come in bursts, at 60 a second.
class Playout {
 public:
  /// How many frames should have run by now. Once `complete`, no more will come.
  std::uint32_t advance(double now_s, const ClosedFrames& frames, std::uint32_t delay_frames,
                        bool complete);
  /// The next frames to come are history, to be run at once.
  void restart() { last_s_.reset(); }
  [[nodiscard]] double position() const { return position_; }

 private:
  double position_ = 0;
  std::optional<double> last_s_;
};

}  // namespace pitwall
