#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pitwall {

/// How well a bot plays. Each sees the same race, and has the same skills.
enum class BotStrength : std::uint8_t { novice, amateur, expert };
/// In the order of `BotStrength`.
inline constexpr std::array<std::string_view, 3> bot_strength_names{"novice", "amateur", "expert"};

}  // namespace pitwall
