#include "client/closed_frames.hpp"

#include <algorithm>

namespace pitwall {
namespace {

template <class Item>
bool lies_within(const std::vector<Item>& items, const Frames& frames) {
  const auto outside = [&](const Item& item) { return item.frame - frames.first >= frames.count; };
  return std::ranges::is_sorted(items, {}, &Item::frame) && std::ranges::none_of(items, outside);
}

template <class Item>
void append_from(std::vector<Item>& queue, const std::vector<Item>& items, std::uint32_t frame) {
  queue.insert(queue.end(), std::ranges::lower_bound(items, frame, {}, &Item::frame), items.end());
}

template <class Item>
std::vector<Item> take_through(std::vector<Item>& queue, std::uint32_t frame) {
  const auto end = std::ranges::upper_bound(queue, frame, {}, &Item::frame);
  std::vector<Item> taken(queue.begin(), end);
  queue.erase(queue.begin(), end);
  return taken;
}

}  // namespace

MaybeError ClosedFrames::add(const Frames& frames) {
  const std::uint32_t known = received();
  if (frames.first > known || frames.count > UINT32_MAX - frames.first) {
    return Error{"Frames.first", "is not the next frame"};
  }
  const auto is_ahead = [&](const FrameHash& hash) {
    return hash.frame >= frames.first + frames.count;
  };
  if (!lies_within(frames.inputs, frames) || !lies_within(frames.seat_changes, frames) ||
      std::ranges::any_of(frames.hashes, is_ahead)) {
    return Error{"Frames", "lists a frame that it lacks"};
  }
  append_from(queued_.inputs, frames.inputs, known);
  append_from(queued_.seat_changes, frames.seat_changes, known);
  queued_.count = std::max(known, frames.first + frames.count) - queued_.first;
  return std::nullopt;
}

ClosedFrames::Frame ClosedFrames::take() {
  const std::uint32_t frame = queued_.first++;
  --queued_.count;
  return {take_through(queued_.inputs, frame), take_through(queued_.seat_changes, frame)};
}

void ClosedFrames::cut_at(std::uint32_t end) {
  queued_.count = std::clamp(end, taken(), received()) - taken();
}

}  // namespace pitwall
