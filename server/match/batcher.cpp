#include "server/match/batcher.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {
namespace {

/// Bounds what is copied for a simulation that is far behind.
constexpr std::uint32_t max_batch_frames = frames_per_second;
/// The last car's time to the line, from which frames are simulated one by one.
constexpr std::uint32_t run_in_frames = 3 * frames_per_hash;

}  // namespace

std::optional<Batch> Batcher::take() {
  if (in_flight_) return std::nullopt;
  if (last_end_) {
    in_flight_ = true;
    Batch batch = cut(*last_end_, UINT32_MAX);
    batch.last = batch.urgent = true;
    return batch;
  }
  const std::uint32_t released = over_ ? simulated_ : relay_.journal.released();
  const bool urgent = snapshot_ != SnapshotKind::none || simulated_ < hurry_until_;
  const std::uint32_t due = urgent ? released : released - released % frames_per_batch_;
  if (due <= simulated_ && snapshot_ == SnapshotKind::none) return std::nullopt;
  in_flight_ = true;
  const std::uint32_t end = std::min(due, simulated_ + max_batch_frames);
  Batch batch = cut(end, end);
  batch.snapshot = std::exchange(snapshot_, SnapshotKind::none);
  batch.urgent = urgent;
  return batch;
}

Batch Batcher::cut(std::uint32_t end, std::uint32_t items_end) const {
  const std::span<const ClosedInput> inputs = relay_.log.inputs_between(simulated_, items_end);
  const std::deque<SeatNote>& notes = relay_.notes();
  return {end,
          {inputs.begin(), inputs.end()},
          {notes.begin(), std::ranges::lower_bound(notes, items_end, {}, &SeatNote::frame)}};
}

void Batcher::accept(const BatchResult& result) {
  in_flight_ = false;
  simulated_ = result.frame;
  over_ = result.over;
  // Whoever asked meanwhile will ask again if this one does not serve.
  if (result.snapshot) snapshot_ = SnapshotKind::none;
  if (result.ending && !result.hashes.empty()) foresee_finish(result.ending->end);
}

/// So that the result does not wait for a batch to fill.
void Batcher::foresee_finish(const MatchEnd& standing) {
  double progress = 1;
  for (const Standing& car : standing.standings) {
    if (car.status == RacerStatus::running) progress = std::min(progress, car.progress);
  }
  const double gained = progress - std::exchange(seen_progress_, progress);
  const std::uint32_t frames = standing.frames - std::exchange(seen_frame_, standing.frames);
  const bool last_round = standing.seats.front().round_times_s.size() >= rounds_;
  if (last_round && gained > 0 && (1 - progress) * frames < gained * run_in_frames) {
    hurry_until(standing.frames + run_in_frames);
  }
}

}  // namespace pitwall
