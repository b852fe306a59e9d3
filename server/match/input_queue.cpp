#include "server/match/input_queue.hpp"

namespace pitwall {

MaybeError InputQueue::push(const AskedInput& input, std::uint32_t open_frame) {
  if (input.sequence != next_sequence_) return std::nullopt;
  if (input.action == Action::quit) return Error{"Inputs", "quit is the server's: send Leave"};
  if (input.frame > open_frame + max_frames_ahead) {
    return Error{"Inputs", "frame " + std::to_string(input.frame) + " is more than " +
                               std::to_string(max_frames_ahead) + " frames ahead"};
  }
  if (waiting_.size() == max_waiting) {
    return Error{"Inputs", "more than " + std::to_string(max_waiting) + " are waiting"};
  }
  waiting_.push_back(input);
  ++next_sequence_;
  return std::nullopt;
}

void InputQueue::take(std::uint8_t seat, std::uint32_t frame, std::vector<AppliedInput>& out) {
  for (std::size_t taken = 0; taken < max_per_frame; ++taken) {
    if (waiting_.empty() || waiting_.front().frame > frame) return;
    const AskedInput& asked = waiting_.front();
    out.push_back({frame, asked.frame, {seat, asked.action, asked.skill}});
    waiting_.pop_front();
  }
}

}  // namespace pitwall
