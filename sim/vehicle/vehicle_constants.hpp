#pragma once

#include <array>

#include "sim/math/pinned.hpp"

namespace pitwall {

/// The rows of the pinned table for weapons, motors, air and damage, which no rules may change.
inline constexpr auto vehicle_constants = std::to_array<PinnedConstant>({
    {"RAM_LATCH_GAP", 0.0005, "m from home at which a returning ram is latched"},
    {"DART_FRAMES", 45, "The longest that a dart flies"},
    {"DART_POOL", 3, "The most darts that a car has in flight"},

    {"AIR_DENSITY", 1.2, "kg/m3"},
    {"AIR_TEMPERATURE_C", 20, "What a motor starts at and cools to"},
    {"MOTOR_RESISTANCE_PER_K", 0.00393, "The share by which a winding's resistance grows"},
    {"MOTOR_FLUX_PER_K", 0.002, "The share by which a magnet weakens"},
    {"MOTOR_FLUX_RANGE_K", 50, "The warming past which it weakens no further"},
    {"WEIGHT_MAX_TRAVEL", 0.02, "m from where it is drawn to a weight's stop"},

    {"DAMAGE_LEAST_J", 0.02, "Less damage than this in a frame is none"},
});

consteval double vehicle_constant(std::string_view name) {
  return pinned_in(vehicle_constants, name);
}

consteval std::uint32_t vehicle_count(std::string_view name) {
  return static_cast<std::uint32_t>(vehicle_constant(name));
}

}  // namespace pitwall
