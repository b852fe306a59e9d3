#pragma once

#include <array>

#include "sim/math/pinned.hpp"

namespace pitwall {

/// The collision and solver rows of the pinned table.
inline constexpr auto physics_constants = std::to_array<PinnedConstant>({
    {"PHYSICS_FRAMES_PER_SECOND", frames_per_second, "Frames in a second"},
    {"PHYSICS_SUBSTEPS", 8, "Substeps in a frame"},
    {"PHYSICS_ITERATIONS", 1, "Sweeps over the contacts in each pass"},
    {"PHYSICS_GRAVITY", 9.81, "m/s2, along -Y"},
    {"PHYSICS_CONTACT_NORMAL_ORDER_POLICY", 1,
     "0 solves a manifold's points in world order; 1 favours no heading"},
});

consteval double physics_constant(std::string_view name) {
  return pinned_in(physics_constants, name);
}

}  // namespace pitwall
