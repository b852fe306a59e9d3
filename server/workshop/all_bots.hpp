#pragma once

#include <vector>

#include "pitwall/client/bot_policy.hpp"

namespace pitwall::cli {

/// The next frame's inputs, with a bot in every seat.
inline std::vector<Input> all_bots_inputs(const Race& race, std::uint64_t seed) {
  std::vector<Input> inputs;
  for (std::size_t seat = 0; seat < race.seats(); ++seat) {
    const auto own = bot_inputs(race, static_cast<std::uint8_t>(seat), seed);
    inputs.insert(inputs.end(), own.begin(), own.end());
  }
  return inputs;
}

}  // namespace pitwall::cli
