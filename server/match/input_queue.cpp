#include "server/match/input_queue.hpp"

#include <algorithm>

namespace pitwall {

std::optional<RefusalReason> InputQueue::push(const AskedInput& input, bool own_seat,
                                              std::uint32_t open_frame, Duration open_for) {
  ++next_sequence_;
  if (!own_seat) return RefusalReason::other_seat;
  if (input.frame > open_frame + max_frames_ahead) return RefusalReason::too_far_ahead;
  const SkillSet skill = skill_bit(input.skill);
  // The press has paid for its release, so that no limit can leave a skill held.
  if (input.action == Action::release && (pressed_ & skill) != 0) {
    pressed_ ^= skill;
  } else if (waiting_.size() >= max_waiting ||
             allowance_ + presses_per_s_ * to_seconds(open_for) < 1) {
    return RefusalReason::too_fast;
  } else {
    allowance_ -= 1;
    if (input.action == Action::press) pressed_ |= skill;
  }
  waiting_.push_back({input, arrival_at(open_frame, open_for)});
  return std::nullopt;
}

InputArrival InputQueue::arrival_at(std::uint32_t open_frame, Duration open_for) {
  return {open_frame,
          static_cast<std::uint16_t>(std::min<double>(to_seconds(open_for) * 1000, UINT16_MAX))};
}

void InputQueue::restore(const TakenInput& input, bool acted) {
  next_sequence_ = input.asked.sequence + 1;
  if (input.refusal) return;
  const SkillSet skill = skill_bit(input.asked.skill);
  pressed_ |= skill;
  if (input.asked.action == Action::release) pressed_ ^= skill;
  if (!acted) waiting_.push_back({input.asked, input.arrival});
}

std::optional<InputQueue::Waiting> InputQueue::pop(std::uint32_t frame) {
  if (waiting_.empty() || waiting_.front().asked.frame > frame) return std::nullopt;
  const Waiting next = waiting_.front();
  waiting_.pop_front();
  return next;
}

void InputQueue::refill(Duration frame_took) {
  // What piled up in a stall is still to be read, so the stall's share lasts for a while.
  const double full = burst_s * presses_per_s_;
  const double earned = presses_per_s_ * std::max(to_seconds(frame_took), 1.0 / frames_per_second);
  const double ceiling = std::max({full, allowance_ - presses_per_s_ / frames_per_second, earned});
  allowance_ = std::min(allowance_ + earned, ceiling);
}

std::uint32_t InputQueue::next_applied() const {
  return waiting_.empty() ? next_sequence_ : waiting_.front().asked.sequence;
}

}  // namespace pitwall
