#include "pitwall/client/bot_policy.hpp"

namespace pitwall {
namespace {

/// A bot that can boost waits this long on average, so that seeds give different races.
constexpr std::uint64_t mean_wait_frames = 90;

/// SplitMix64's output function.
std::uint64_t scramble(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

}  // namespace

std::vector<Input> bot_inputs(const Race& race, std::uint8_t seat, std::uint64_t seed) {
  const std::uint64_t draw = scramble(scramble(seed) ^ (std::uint64_t{race.frame()} << 8 | seat));
  if (draw % mean_wait_frames != 0 || !race.can_use(seat, Skill::boost)) return {};
  return {{seat, Action::press, Skill::boost}};
}

}  // namespace pitwall
