#pragma once

#include <functional>

#include "client/bot_driver.hpp"
#include "protocol/replay_recorder.hpp"
#include "server/match/batch.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

struct SimulationOptions {
  std::optional<SigningKey> receipt_key;
  /// Saves the state for delayed spectators every so many frames; never if 0.
  std::uint32_t frames_per_saved_state = 0;
  /// Times each stage, and the slice.
  std::function<Instant()> now = [] { return Instant(); };
  /// A batch stops after the frame that passes this, so that other matches get their turn.
  Duration slice = std::chrono::milliseconds(3);
};

/// The server's race, which is the only authority, with its bots and its recorder. Nothing but
/// batches reaches it. Use it on one thread at a time.
class MatchSimulation {
 public:
  MatchSimulation(Race race, const Lineup& lineup, SimulationOptions options);

  /// For a race that was restored from a keyframe. It then gives no head of a replay.
  void go_on_with(SeatTracker tracker) { recorder_.go_on_from(race_.frame(), std::move(tracker)); }

  /// An empty batch gives the head of the replay, and an `ending` with the first hash.
  BatchResult run(const Batch& batch);

  [[nodiscard]] const Race& race() const { return race_; }

 private:
  void step(std::span<const ClosedInput> inputs, BatchResult& result);
  void sign_receipts(std::span<const ClosedInput> inputs, BatchResult& result) const;
  void record(const SeatNote& note);
  [[nodiscard]] EncodedState save(SnapshotKind kind) const;
  [[nodiscard]] Ending ending() const;

  Race race_;
  ReplayRecorder recorder_;
  std::vector<BotDriver> bots_;
  SimulationOptions options_;
  // Of the frame in hand. They keep their room.
  std::vector<Input> inputs_;
  std::vector<AppliedInput> applied_;
  std::vector<std::optional<InputArrival>> arrivals_;
};

}  // namespace pitwall
