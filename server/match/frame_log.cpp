#include "server/match/frame_log.hpp"

#include <algorithm>

namespace pitwall {
namespace {

constexpr std::size_t items_per_message = 1024;

template <class Item>
std::span<const Item> items_between(const std::vector<Item>& items, std::uint32_t first,
                                    std::uint32_t end) {
  // Nearly every call asks for the latest few frames, and a search would touch cold memory.
  if (items.empty() || items.back().frame < first || end <= first) return {};
  return {std::ranges::lower_bound(items, first, {}, &Item::frame),
          std::ranges::lower_bound(items, end, {}, &Item::frame)};
}

template <class Item>
std::uint32_t end_that_fits(const std::vector<Item>& items, std::uint32_t first,
                            std::uint32_t end) {
  const std::span<const Item> wanted = items_between(items, first, end);
  return wanted.size() > items_per_message ? wanted[items_per_message].frame : end;
}

}  // namespace

void FrameLog::restore(const JournalEntry& history) {
  closed_ = history.horizon;
  inputs_ = history.inputs;
  seat_changes_ = history.seat_changes;
}

void FrameLog::add_hash(const FrameHash& hash, std::uint32_t carrier) {
  hashes_.push_back({std::max(carrier, hash.frame), hash});
}

std::span<const ClosedInput> FrameLog::inputs_between(std::uint32_t first,
                                                      std::uint32_t end) const {
  return items_between(inputs_, first, end);
}

std::span<const SeatChange> FrameLog::seat_changes_between(std::uint32_t first,
                                                           std::uint32_t end) const {
  return items_between(seat_changes_, first, end);
}

Frames FrameLog::frames_between(std::uint32_t first, std::uint32_t end) const {
  end = std::clamp(end, first, first + Frames::max_count);
  end = end_that_fits(seat_changes_, first, end_that_fits(inputs_, first, end));
  const std::span<const ClosedInput> inputs = items_between(inputs_, first, end);
  const std::span<const SeatChange> changes = items_between(seat_changes_, first, end);
  Frames frames{
      first, end - first, {inputs.begin(), inputs.end()}, {}, {changes.begin(), changes.end()}};
  for (const CarriedHash& carried : items_between(hashes_, first, end)) {
    frames.hashes.push_back(carried.hash);
  }
  return frames;
}

bool FrameLog::contradicts(const FrameHash& claim) const {
  // A resumed match has none from before its keyframe.
  if (hashes_.empty() || claim.frame < hashes_.front().hash.frame) return false;
  const std::size_t index = (claim.frame - hashes_.front().hash.frame) / frames_per_hash;
  return index < hashes_.size() && hashes_[index].hash.frame == claim.frame &&
         hashes_[index].hash != claim;
}

std::uint64_t FrameLog::present_before(std::uint32_t frame) const {
  std::uint64_t present = 0;
  for (const SeatChange& change : items_between(seat_changes_, 0, frame)) {
    present ^= std::uint64_t{1} << change.seat;
  }
  return present;
}

}  // namespace pitwall
