#include "server/match/write_ahead.hpp"

#include <algorithm>

namespace pitwall {

void WriteAhead::add(const SeatNote& note) {
  if (!given_up_) notes_.push_back(note);
}

void WriteAhead::after_frame(bool eventful) {
  const std::uint32_t end = log_.closed();
  const bool horizon_is_near = last_end_ == 0 || end - last_end_ >= horizon_frames * 2 / 3;
  if (given_up_ || !(eventful || horizon_is_near)) return;
  const std::span<const ClosedInput> inputs = log_.inputs_between(last_end_, end);
  entries_.push_back(
      {end, end + horizon_frames, {inputs.begin(), inputs.end()}, std::exchange(notes_, {})});
  unconfirmed_.push_back({end, eventful});
  last_end_ = end;
}

void WriteAhead::confirm(std::uint32_t end) {
  while (!unconfirmed_.empty() && unconfirmed_.front().end <= end) unconfirmed_.pop_front();
  confirmed_horizon_ = std::max(confirmed_horizon_, end + horizon_frames);
}

bool WriteAhead::give_up() {
  entries_.clear();
  unconfirmed_.clear();
  return !std::exchange(given_up_, true);
}

std::uint32_t WriteAhead::released() const {
  if (given_up_) return log_.closed();
  const auto waiting = std::ranges::find(unconfirmed_, true, &Unconfirmed::eventful);
  return std::min(waiting == unconfirmed_.end() ? log_.closed() : waiting->end - 1,
                  confirmed_horizon_);
}

}  // namespace pitwall
