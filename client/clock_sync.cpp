#include "client/clock_sync.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall {
namespace {

constexpr std::size_t kept_clock_samples = 15;
constexpr double frame_us = 1e6 / frames_per_second;

std::uint32_t wrapped_us(double seconds) {
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::fmod(seconds * 1e6, 0x1p32)));
}

std::int32_t us_between(std::uint32_t from, std::uint32_t to) {
  return static_cast<std::int32_t>(to - from);
}

}  // namespace

Ping ClockSync::ping(double now_s) const {
  if (samples_.empty()) return {wrapped_us(now_s)};
  return {wrapped_us(now_s), latest_->server_us, wrapped_us(now_s - latest_at_s_)};
}

void ClockSync::take(const Pong& pong, double now_s) {
  constexpr double longest_reordering_s = 60;
  const bool recent = !samples_.empty() && now_s - latest_at_s_ < longest_reordering_s;
  if (recent && us_between(latest_->server_us, pong.server_us) < 0) return;
  latest_ = pong;
  latest_at_s_ = now_s;
  const std::int32_t trip_us = us_between(pong.client_us + pong.held_us, wrapped_us(now_s));
  if (samples_.size() == kept_clock_samples) samples_.erase(samples_.begin());
  samples_.push_back({pong.server_us - pong.held_us - pong.client_us, std::max(trip_us, 0) / 1e6});
  estimate();
}

/// Medians, so that a stall on either side or a retransmission moves nothing.
void ClockSync::estimate() {
  const std::uint32_t origin = samples_.back().way_up_us;
  std::vector<double> ways_up;
  std::vector<double> trips;
  for (const Sample& sample : samples_) {
    ways_up.push_back(us_between(origin, sample.way_up_us));
    trips.push_back(sample.round_trip_s);
  }
  std::ranges::sort(ways_up);
  std::ranges::sort(trips);
  const std::size_t last = samples_.size() - 1;
  way_up_us_ = origin + static_cast<std::uint32_t>(static_cast<std::int32_t>(ways_up[last / 2]));
  round_trip_s_ = trips[last / 2];
  way_up_frames_ =
      trips.front() / 2 * frames_per_second + (ways_up[last / 2] - ways_up.front()) / frame_us;
  const double jitter_frames = (ways_up[last * 7 / 8] - ways_up[last / 2]) / frame_us;
  margin_frames_ = std::min(least_margin_frames + jitter_frames, most_margin_frames);
}

/// How long after the latest answer's open frame was due a message sent now would arrive.
double ClockSync::frames_past_due(double now_s) const {
  const std::int32_t then_us = us_between(*latest_->due_us, wrapped_us(latest_at_s_) + way_up_us_);
  return (then_us + (now_s - latest_at_s_) * 1e6) / frame_us;
}

std::optional<double> ClockSync::input_position(double now_s) const {
  if (!latest_ || !latest_->due_us) return std::nullopt;
  return latest_->open_frame + frames_past_due(now_s) + margin_frames_ + 1;
}

double ClockSync::lead_frames(std::uint32_t frame, double now_s) const {
  if (!latest_ || !latest_->due_us) return 0;
  const double slack = static_cast<double>(frame) - latest_->open_frame - frames_past_due(now_s);
  return slack + way_up_frames_;
}

}  // namespace pitwall
