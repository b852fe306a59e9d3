#pragma once

#include <array>

#include "sim/math/pinned.hpp"

namespace pitwall {

/// The weapon and damage rows of the pinned table, which bound the work that no rules may lift.
inline constexpr auto vehicle_constants = std::to_array<PinnedConstant>({
    {"RAM_LATCH_GAP", 0.0005, "m from home at which a returning ram is latched"},
    {"DART_FRAMES", 45, "The longest that a dart flies"},
    {"DART_POOL", 3, "The most darts that a car has in flight"},

    {"DAMAGE_LEAST_J", 0.02, "Less damage than this in a frame is none"},
});

consteval double vehicle_constant(std::string_view name) {
  return pinned_in(vehicle_constants, name);
}

consteval std::uint32_t vehicle_count(std::string_view name) {
  return static_cast<std::uint32_t>(vehicle_constant(name));
}

}  // namespace pitwall
