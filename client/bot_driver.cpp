#include "client/bot_driver.hpp"

#include "pitwall/client/bot_policy.hpp"

namespace pitwall {

std::vector<AppliedInput> BotDriver::decide(const Race& race) {
  const std::uint32_t frame = race.frame() + bot_delay_frames;
  std::vector<AppliedInput> inputs;
  for (const Input& input : bot_inputs(race, seat_, seed_, strength_)) {
    std::uint32_t& shown_from = shown_from_[static_cast<std::size_t>(input.skill)];
    if (race.frame() < shown_from) continue;
    shown_from = frame + 1;
    inputs.push_back({frame, frame, input});
  }
  return inputs;
}

void BotDriver::restore(std::span<const AppliedInput> waiting) {
  shown_from_ = {};
  for (const AppliedInput& each : waiting) {
    if (each.input.seat != seat_) continue;
    shown_from_[static_cast<std::size_t>(each.input.skill)] = each.frame + 1;
  }
}

void OfflineBots::restore(std::span<const AppliedInput> waiting) {
  waiting_.assign(waiting.begin(), waiting.end());
  for (BotDriver& driver : drivers_) driver.restore(waiting);
}

std::vector<Input> OfflineBots::inputs(const Race& race) {
  for (BotDriver& driver : drivers_) {
    for (const AppliedInput& input : driver.decide(race)) waiting_.push_back(input);
  }
  std::vector<Input> due;
  for (; !waiting_.empty() && waiting_.front().frame <= race.frame(); waiting_.pop_front()) {
    due.push_back(waiting_.front().input);
  }
  return due;
}

}  // namespace pitwall
