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
