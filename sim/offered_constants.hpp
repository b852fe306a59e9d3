#pragma once

#include <vector>

#include "pitwall/sim/constants.hpp"

namespace pitwall {

std::vector<OfferedConstant> offer_constants(std::uint32_t physics_version);

/// Compares bit for bit, so 0, -0 and absent are three different things. Empty if all agree.
std::vector<ConstantMismatch> compare_constants(std::uint32_t physics_version,
                                                std::span<const OfferedConstant> offered);

}  // namespace pitwall
