#pragma once

#include <array>

#include "sim/math/pinned.hpp"

namespace pitwall {

/// The skill and rule rows of the pinned table.
inline constexpr auto race_constants = std::to_array<PinnedConstant>({
    {"RACE_COUNTDOWN_FRAMES", 180, "Frames on the grid before the green light"},
});

consteval double race_constant(std::string_view name) { return pinned_in(race_constants, name); }

}  // namespace pitwall
