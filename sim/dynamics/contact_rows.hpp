#pragma once

#include <array>
#include <span>

#include "sim/dynamics/assembly.hpp"
#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

/// Writes a manifold into a lane, and returns the tangents that it chose.
std::array<Vec3, 2> fill_lane(ContactBatch& batch, int lane, const Manifold& manifold,
                              std::span<const Assembly> assemblies, Vec3 gravity, float step);

/// Reads a solved lane back.
void read_lane(const ContactBatch& batch, int lane, const std::array<Vec3, 2>& tangents, float step,
               Manifold& manifold);

}  // namespace pitwall
