#include "sim/dynamics/lump.hpp"

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

// The solver works in float, which holds the squares of these and of their inverses.
constexpr double least_mass = 1e-7;
constexpr double greatest_mass = 1e7;

}  // namespace

Result<Lump> make_lump(std::span<const Shape> shapes, const Material& material,
                       std::optional<double> mass, const Pose& placement, double scale) {
  if (auto error = check_material(material)) return *error;
  const Pose scaled{placement.position * scale, placement.rotation};
  Lump lump;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    auto baked = bake_convex(shapes[i], scale);
    if (!baked) return baked.error().within(item_path("shapes", std::to_string(i)));
    const Frame frame = frame_of(scaled * baked->pose);
    lump.mass = lump.mass + frame * unit_mass_properties(baked->convex);
    lump.colliders.push_back({std::move(baked->convex), frame, material});
  }
  if (shapes.empty() && mass.value_or(0) == 0) return lump;
  const double volume = lump.mass.mass;
  const double total = mass.value_or(material.density * volume / (scale * scale * scale));
  if (auto error = check_range("mass", total, least_mass, greatest_mass)) return *error;
  lump.mass =
      shapes.empty() ? MassProperties{total, scaled.position} : lump.mass * (total / volume);
  lump.mass.mass = total;
  return lump;
}

}  // namespace pitwall
