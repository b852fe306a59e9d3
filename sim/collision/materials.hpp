#pragma once

#include <array>
#include <string_view>

#include "pitwall/sim/shape.hpp"

namespace pitwall {

struct NamedMaterial {
  std::string_view name;
  Material material;
};

/// The material rows of the pinned table: friction, restitution, rolling factor, density.
inline constexpr auto named_materials = std::to_array<NamedMaterial>({
    {"rubber", {1.20, 0.85, 1.2, 1100}},
    {"pe", {0.05, 0.45, 0.85, 950}},
    {"abs", {0.40, 0.40, 0.95, 1050}},
    {"aluminium", {0.50, 0.20, 0.9, 2700}},
    {"steel", {0.70, 0.15, 0.95, 7850}},
    {"carbon", {0.45, 0.30, 0.9, 1550}},
    {"asphalt", {0.85, 0.20, 1.0, 2300}},
    {"concrete", {0.75, 0.15, 1.0, 2400}},
    {"dirt", {0.70, 0.05, 1.3, 1500}},
    {"grass", {0.65, 0.10, 1.2, 1200}},
    {"snow", {0.30, 0.10, 1.8, 400}},
    {"ice", {0.10, 0.50, 0.8, 917}},
});

}  // namespace pitwall
