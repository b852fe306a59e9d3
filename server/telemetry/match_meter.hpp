#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <deque>

#include "server/telemetry/metrics.hpp"

namespace pitwall {

class JsonObject;

/// What leads from an alert to a match. Plain data, cheap to copy.
struct MatchFigures {
  double worst_frame_s = 0;
  std::uint32_t worst_frame = 0;  ///< Its number,
  FrameStage worst_stage{};       ///< the stage that took most of it,
  std::uint32_t worst_frame_contacts = 0;
  double worst_lateness_s = 0;
  double worst_lag_s = 0;
  std::uint32_t late_inputs = 0;
  std::uint32_t desyncs = 0;
  std::bitset<256> desynced_seats;
  std::uint32_t round_trips = 0;  ///< How many were measured.
  double round_trip_sum_s = 0;
  double worst_round_trip_s = 0;
  std::uint8_t worst_round_trip_seat = 0;
};

/// Adds `worst_frame`, `worst_lateness_ms`, `worst_lag_ms`, `late_inputs`, `desyncs`,
/// `desynced_seats` and `round_trip_ms`.
void add_figures(JsonObject& json, const MatchFigures& figures);

/// Measures one match, for its status and for the server's metrics. Use it on the match's thread.
class MatchMeter {
 public:
  using Clock = std::chrono::steady_clock;

  explicit MatchMeter(Metrics& metrics) : metrics_(metrics) {}

  // A frame's work is in two parts. These time the relay's,
  void begin_stage(Clock::time_point now = Clock::now()) { stage_began_ = now; }
  /// The time since the last such call, or since `begin_stage`, was spent on this stage.
  void end_stage(FrameStage stage, Clock::time_point now = Clock::now());
  void close_frame();
  /// and this adds the simulation's to the oldest closed frame.
  void end_frame(std::uint32_t frame, StageSeconds stages_s, std::size_t contacts);

  // Of a paced frame.
  void lateness(double seconds);
  void lag(double seconds);

  void round_trip(std::uint8_t seat, double seconds);
  void late_input();
  /// Of a player, never of a spectator.
  void desync(std::uint8_t seat);

  [[nodiscard]] const MatchFigures& figures() const { return figures_; }

 private:
  Metrics& metrics_;
  MatchFigures figures_;
  Clock::time_point stage_began_;
  StageSeconds open_{};
  std::deque<StageSeconds> closed_;
};

}  // namespace pitwall
