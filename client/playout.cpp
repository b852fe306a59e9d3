#include "client/playout.hpp"

#include <algorithm>

namespace pitwall {

std::uint32_t Playout::advance(double now_s, const ClosedFrames& frames, std::uint32_t delay_frames,
                               bool complete) {
  constexpr double cushion_frames = 4;
  const double received = frames.received();
  const double backlog = received - position_;
  // A delayed match sends its last frames all at once, and those are still to be shown.
  if (!last_s_ || backlog > delay_frames + 2.0 * frames_per_second) {
    position_ = received - cushion_frames;
  } else {
    const double speed = complete || backlog < 2 * cushion_frames ? 1 : 1.1;
    position_ += (now_s - *last_s_) * frames_per_second * speed;
  }
  if (last_s_ || frames.received() > frames.taken()) last_s_ = now_s;
  position_ = std::clamp<double>(position_, frames.taken(), received);
  return static_cast<std::uint32_t>(position_);
}

}  // namespace pitwall
