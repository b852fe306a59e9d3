#include "sim/dynamics/compound_shape.hpp"

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

// The solver works in float, which holds the squares of these and of their inverses.
constexpr double least_mass = 1e-7;
constexpr double greatest_mass = 1e7;

}  // namespace

Result<CompoundShape> make_compound_shape(std::span<const Shape> shapes, const Material& material,
                                          std::optional<double> mass, const Pose& placement,
                                          double scale) {
  if (auto error = check_material(material)) return *error;
  const Pose scaled{placement.position * scale, placement.rotation};
  CompoundShape compound;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    auto baked = bake_convex(shapes[i], scale);
    if (!baked) return baked.error().within(item_path("shapes", std::to_string(i)));
    const Frame frame = frame_of(scaled * baked->pose);
    compound.mass = compound.mass + frame * unit_mass_properties(baked->convex);
    compound.colliders.push_back({std::move(baked->convex), frame, material});
  }
  if (shapes.empty() && mass.value_or(0) == 0) return compound;
  const double volume = compound.mass.mass;
  const double total = mass.value_or(material.density * volume / (scale * scale * scale));
  if (auto error = check_range("mass", total, least_mass, greatest_mass)) return *error;
  compound.mass =
      shapes.empty() ? MassProperties{total, scaled.position} : compound.mass * (total / volume);
  compound.mass.mass = total;
  return compound;
}

}  // namespace pitwall
