#include "server/match/saved_states.hpp"

#include <algorithm>

#include "pitwall/protocol/snapshot_codec.hpp"

namespace pitwall {
namespace {

/// However long the delay, memory holds about this many. A spectator simulates the rest.
constexpr std::uint32_t states_per_delay = 8;

SavedStates::State save_state(const Lockstep& lockstep) {
  return {lockstep.race().frame(), lockstep.present(), encode_snapshot(lockstep.race().snapshot())};
}

}  // namespace

void SavedStates::keep_for_spectators(const Lockstep& lockstep) {
  const std::uint32_t frame = lockstep.race().frame();
  const std::uint32_t spacing =
      std::max<std::uint32_t>(frames_per_second, delay_frames_ / states_per_delay);
  if (delay_frames_ > 0 && frame % spacing == 0) past_.push_back(save_state(lockstep));
  while (past_.size() > 1 && past_[1].frame + delay_frames_ <= frame) past_.pop_front();
  current_.reset();
}

const SavedStates::State* SavedStates::newest_within(const Lockstep& lockstep,
                                                     std::uint32_t frames) {
  if (frames < lockstep.race().frame()) {
    return past_.empty() || past_.front().frame > frames ? nullptr : &past_.front();
  }
  if (!current_) current_ = save_state(lockstep);
  return &*current_;
}

}  // namespace pitwall
