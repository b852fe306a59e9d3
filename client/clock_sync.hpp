#pragma once

#include <vector>

#include "protocol/message.hpp"

namespace pitwall {

/// Learns from pings when a message sent now will reach the server, and so which frame an input can
/// still catch. It measures the way up by itself, so the two ways need not be equally long.
class ClockSync {
 public:
  /// Time for two more sends of a lost input, at one a frame.
  static constexpr double least_margin_frames = 2.25;
  /// With the rest of the frame that is asked for, the lead stays under 4 frames past the way up.
  static constexpr double most_margin_frames = 2.9;

  [[nodiscard]] Ping ping(double now_s) const;
  void take(const Pong& pong, double now_s);
  /// The next answer may be by another server's clock. Until it comes, the old estimate serves.
  void restart() { samples_.clear(); }

  /// The frame to ask for, and after the point how far the time for asking it has run. Empty until
  /// the server has answered.
  [[nodiscard]] std::optional<double> input_position(double now_s) const;
  /// From now until that frame is due to close, by the server's clock.
  [[nodiscard]] double lead_frames(std::uint32_t frame, double now_s) const;
  [[nodiscard]] double round_trip_s() const { return round_trip_s_; }

 private:
  struct Sample {
    std::uint32_t way_up_us;  ///< With the difference between the clocks.
    double round_trip_s;
  };

  void estimate();
  [[nodiscard]] double frames_past_due(double now_s) const;

  std::vector<Sample> samples_;  ///< The latest few, oldest first.
  std::optional<Pong> latest_;
  double latest_at_s_ = 0;
  std::uint32_t way_up_us_ = 0;
  double way_up_frames_ = 0;  ///< Supposing that the quickest trip took as long each way.
  double margin_frames_ = least_margin_frames;
  double round_trip_s_ = 0;
};

}  // namespace pitwall
