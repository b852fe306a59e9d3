#pragma once

#include <array>
#include <vector>

#include "pitwall/sim/geometry.hpp"

namespace pitwall::bench {

struct TriangleMesh {
  std::vector<Vec3> vertices;
  /// Anticlockwise from the side that the cars meet.
  std::vector<std::array<std::size_t, 3>> triangles;
};

struct SlabSizes {
  double flatness = 0;   ///< How far the corners of one slab's face may be from a plane.
  double thickness = 0;  ///< Behind its face.
  double overlap = 0;    ///< How far it runs on behind a neighbour, which hides its edge.
};

/// MuJoCo collides a mesh as its convex hull. So this joins the triangles into flat convex faces,
/// and gives the corners of a slab for each.
std::vector<std::vector<Vec3>> convex_slabs(const TriangleMesh& mesh, const SlabSizes& sizes);

}  // namespace pitwall::bench
