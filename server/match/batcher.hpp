#pragma once

#include "server/match/batch.hpp"
#include "server/match/relay.hpp"

namespace pitwall {

/// Cuts a relay's frames into batches, one at a time, and knows how far the simulation has come.
class Batcher {
 public:
  /// `rounds` is how many the race has.
  Batcher(const Relay& relay, std::uint32_t rounds) : relay_(relay), rounds_(rounds) {}

  /// A batch ends on each multiple of this.
  void set_frames_per_batch(std::uint32_t frames) { frames_per_batch_ = frames; }
  /// The next batch goes at once, and its result has a snapshot.
  void want_snapshot(SnapshotKind kind) { snapshot_ = std::max(snapshot_, kind); }
  /// The frames before this one go as soon as they are released, since the race may end on one.
  void hurry_until(std::uint32_t frame) { hurry_until_ = std::max(hurry_until_, frame); }
  /// The clock has stopped. The simulation is to run no frame from `end` on.
  void finish_at(std::uint32_t end) { last_end_ = end; }

  /// Empty if none is due, or the last has not come back.
  std::optional<Batch> take();
  void accept(const BatchResult& result);

  [[nodiscard]] std::uint32_t simulated() const { return simulated_; }
  [[nodiscard]] bool race_is_over() const { return over_; }

 private:
  [[nodiscard]] Batch cut(std::uint32_t end, std::uint32_t items_end) const;
  void foresee_finish(const MatchEnd& standing);

  const Relay& relay_;
  std::uint32_t rounds_;
  std::uint32_t frames_per_batch_ = 1;
  std::uint32_t simulated_ = 0;
  std::uint32_t hurry_until_ = 0;
  std::optional<std::uint32_t> last_end_;
  SnapshotKind snapshot_ = SnapshotKind::none;
  bool in_flight_ = false;
  bool over_ = false;
  // The rearmost car that still races, when it was last seen.
  std::uint32_t seen_frame_ = 0;
  double seen_progress_ = 0;
};

}  // namespace pitwall
