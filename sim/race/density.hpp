#pragma once

#include <optional>
#include <span>

#include "pitwall/sim/result.hpp"
#include "sim/math/bounds.hpp"

namespace pitwall {

struct DenseCube {
  Vec3 centre;
  std::size_t boxes = 0;  ///< That meet it.
};

/// Finds a cube of this `side` that more than `most` of the boxes meet. The cubes stand on a grid
/// of a third of their side. It gives an error in place of searching for more than about a second.
Result<std::optional<DenseCube>> find_dense_cube(std::span<const Bounds> boxes, double side,
                                                 std::size_t most);

}  // namespace pitwall
