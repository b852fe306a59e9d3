#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/dynamics/model.hpp"

namespace pitwall {

/// Shapes of one material that move as one.
struct CompoundShape {
  std::vector<Collider> colliders;
  MassProperties mass;
};

/// `placement` takes the shapes into the frame of the design, before that is scaled. A `mass` that
/// is left out is density times volume, and scaling does not change it.
Result<CompoundShape> make_compound_shape(std::span<const Shape> shapes, const Material& material,
                                          std::optional<double> mass, const Pose& placement,
                                          double scale);

}  // namespace pitwall
