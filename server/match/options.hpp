#pragma once

#include <functional>

#include "server/match/plan.hpp"
#include "server/telemetry/metrics.hpp"

namespace pitwall {

/// What a match takes from the server that hosts it, and not from its order.
struct MatchOptions {
  /// A frame without inputs may wait to go with the next ones, up to this many together.
  std::uint32_t frames_per_send = 6;
  std::uint32_t max_presses_per_s = 20;
  /// A paced match drops a client that acknowledges nothing for this long.
  std::uint32_t max_silent_frames = 1800;
  /// Of one seat's receipts and refusals, kept to send again after a drop.
  std::size_t max_repeated_bytes = 256U << 10;
  /// How long an unpaced frame waits for a player.
  Duration patience = std::chrono::seconds(1);
  /// Where in each period a paced match closes its frame, from 0 to 1. If empty, wherever it
  /// starts.
  std::optional<double> tick_offset;
  /// How far the simulation may fall behind the clock before the match is aborted.
  Duration max_lag = std::chrono::seconds(3);
  /// Until a match whose race has not been built is aborted.
  Duration build_time = std::chrono::minutes(1);
  /// Until an unpaced match whose frame has not been simulated is aborted. It is long, since such
  /// a match gets only idle time.
  Duration unpaced_step_time = std::chrono::minutes(1);
  /// Until a match whose last batch has not come back ends where its simulation last stood.
  Duration finish_time = std::chrono::milliseconds(500);
  /// How long a resumed race waits for the players that it had.
  Duration resume_wait = std::chrono::seconds(3);
  Duration resume_countdown = std::chrono::seconds(3);
  /// A secret, told to clients only when the match goes on without its journal.
  std::uint64_t journal_lost_proof = 1;
  /// Told when each part of a frame's work is done.
  std::function<void(FrameStage)> end_stage = [](FrameStage) {};
};

}  // namespace pitwall
