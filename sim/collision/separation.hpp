#pragma once

#include "sim/collision/solid.hpp"

namespace pitwall {

struct Separation {
  Vec3 normal;     ///< From b to a.
  double gap = 0;  ///< Along the normal; negative where they overlap.
  Vec3 point;      ///< Where a is nearest to b, or deepest in it.
};

/// The room between two solids along a unit `normal` from b to a.
inline double gap_along(const Solid& a, const Solid& b, Vec3 normal) {
  return -a.extent(-normal) - b.extent(normal);
}

/// The direction of the widest gap or the least overlap. Once a gap is known to be wider than
/// `enough`, the answer is only some direction with such a gap.
Separation separate(const Solid& a, const Solid& b, double enough = 1e300);

}  // namespace pitwall
