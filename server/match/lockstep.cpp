#include "server/match/lockstep.hpp"

#include <algorithm>
#include <utility>

#include "pitwall/client/bot_policy.hpp"

namespace pitwall {
namespace {

constexpr std::size_t inputs_per_message = 1024;

}  // namespace

Lockstep::Lockstep(Race race, const Lineup& lineup)
    : race_(std::move(race)),
      recorder_(lineup.setup, lineup.content),
      seed_(lineup.setup.seed),
      initial_hash_(race_.hash()) {
  for (const SeatSetup& seat : lineup.setup.seats) seats_.push_back({.bot = seat.server_bot});
}

MaybeError Lockstep::ask(std::uint8_t seat, std::span<const AskedInput> inputs) {
  for (const AskedInput& input : inputs) {
    if (MaybeError error = seats_[seat].queue.push(input, race_.frame())) return error;
  }
  return std::nullopt;
}

void Lockstep::gather_inputs(std::uint8_t seat) {
  const std::uint32_t frame = race_.frame();
  SeatInputs& source = seats_[seat];
  source.queue.take(seat, frame, applied_);
  if (std::exchange(source.quitting, false)) {
    applied_.push_back({frame, frame, {seat, Action::quit}});
  }
  if (!source.bot) return;
  for (const Input& input : bot_inputs(race_, seat, seed_)) {
    applied_.push_back({frame, frame, input});
  }
}

std::span<const AppliedInput> Lockstep::close_frame() {
  const std::size_t earlier = applied_.size();
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    gather_inputs(static_cast<std::uint8_t>(seat));
  }
  const auto applied = std::span<const AppliedInput>(applied_).subspan(earlier);
  std::vector<Input> inputs(applied.size());
  std::ranges::transform(applied, inputs.begin(), &AppliedInput::input);
  race_.step(inputs);
  recorder_.record_frame(race_, applied);
  if (race_.frame() % frames_per_hash == 0) hashes_.push_back({race_.frame() - 1, race_.hash()});
  return applied;
}

Frames Lockstep::frames_from(std::uint32_t first) const {
  const auto inputs_at = [&](std::uint32_t frame) {
    return std::ranges::lower_bound(applied_, frame, {}, &AppliedInput::frame);
  };
  const auto hashes_at = [&](std::uint32_t frame) {
    return hashes_.begin() + frame / frames_per_hash;
  };
  std::uint32_t end = std::min(race_.frame(), first + Frames::max_count);
  const std::span<const AppliedInput> inputs(inputs_at(first), inputs_at(end));
  if (inputs.size() > inputs_per_message) end = inputs[inputs_per_message].frame;
  return {
      first, end - first, {inputs_at(first), inputs_at(end)}, {hashes_at(first), hashes_at(end)}};
}

bool Lockstep::contradicts(const FrameHash& claim) const {
  const std::size_t index = claim.frame / frames_per_hash;
  return index < hashes_.size() && hashes_[index].frame == claim.frame && hashes_[index] != claim;
}

std::uint32_t Lockstep::next_sequence(std::uint8_t seat) const {
  return seats_[seat].queue.next_sequence();
}

}  // namespace pitwall
