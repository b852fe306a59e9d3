#pragma once

#include <array>

#include "sim/math/pinned.hpp"

namespace pitwall {

/// The skill, weapon and damage rows of the pinned table.
inline constexpr auto vehicle_constants = std::to_array<PinnedConstant>({
    {"BOOST_COST", 120, "Charge for each press"},
    {"BOOST_FRAMES", 60, "How long a boost lasts"},
    {"BOOST_RECHARGE_FRAMES", 300, "Frames from one boost to the next"},
    {"BOOST_IMPULSE", 1.5, "Factor on the motor's drive impulse"},
    {"BOOST_TOP_SPEED", 1.25, "Factor on the motor's top speed"},
    {"BRAKE_COST", 10, "Charge for each press"},
    {"BRAKE_FRAMES", 20, "How long the brake is on"},
    {"BRAKE_FORCE", 0.5, "At the rims of all tires, in car weights"},
    {"JUMP_COST", 60, "Charge for each press"},
    {"JUMP_RECHARGE_FRAMES", 60, "Frames from one jump to the next"},
    {"JUMP_SPEED", 1.1, "m/s, towards the car's roof"},
    {"SLAM_COST", 30, "Charge for each press"},
    {"SLAM_RECHARGE_FRAMES", 60, "Frames from one slam to the next"},
    {"SLAM_SPEED", 1, "m/s, along -Y"},
    {"SWERVE_COST", 1, "Charge for each frame"},
    {"SWERVE_FORCE", 0.5, "At the rim of each front tire, in car weights"},
    {"SWERVE_TOP_SPEED", 2, "Factor on the top speed of the outer front tire"},
    {"STABILIZE_COST", 1, "Charge for each frame"},
    {"STABILIZE_RATE", 10, "rad/s that it asks for each radian of tilt"},
    {"STABILIZE_TORQUE", 0.05, "N m, the most that it gives"},

    {"BLADE_COST", 1, "Charge for each frame"},
    {"RAM_COST", 25, "Charge for each stroke"},
    {"RAM_PUSH_FRAMES", 5, "How long the ram is pushed out"},
    {"RAM_RELOAD_FRAMES", 30, "Frames from one stroke to the next"},
    {"RAM_LATCH_GAP", 0.0005, "m from home at which a returning ram is latched"},
    {"DART_COST", 50, "Charge for each dart"},
    {"DART_RELOAD_FRAMES", 15, "Frames from one dart to the next"},
    {"DART_FRAMES", 45, "The longest that a dart flies"},
    {"DART_POOL", 3, "The most darts that a car has in flight"},

    {"DAMAGE_FREE_J", 0.5, "The energy of a knock that does no damage"},
    {"DAMAGE_WEAPON_FACTOR", 4, "Damage for each joule of a weapon's blow"},
    {"DAMAGE_LEAST_J", 0.02, "Less damage than this in a frame is none"},
});

consteval double vehicle_constant(std::string_view name) {
  return pinned_in(vehicle_constants, name);
}

consteval std::uint32_t vehicle_count(std::string_view name) {
  return static_cast<std::uint32_t>(vehicle_constant(name));
}

}  // namespace pitwall
