#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/client/bot_strength.hpp"
#include "pitwall/sim/race.hpp"

namespace pitwall {

/// What a bot in `seat` plays now. It times its presses to land 6 frames later. It keeps no state,
/// so the same race, seat and seed give the same play offline, in the server and over the network.
std::vector<Input> bot_inputs(const Race& race, std::uint8_t seat, std::uint64_t seed,
                              BotStrength strength = BotStrength::expert);

/// Presses and releases with no regard to the race, about twice a second: what play is measured
/// against.
std::vector<Input> random_inputs(const Race& race, std::uint8_t seat, std::uint64_t seed);

}  // namespace pitwall
