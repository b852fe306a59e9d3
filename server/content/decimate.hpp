#pragma once

#include "server/content/sub_mesh.hpp"

namespace pitwall {

/// No more than a seam, which a wheel does not feel.
inline constexpr double decimation_tolerance = 0.00005;

/// The same surface in fewer triangles, since a frame's cost grows with how many lie under a car.
/// Every vertex of `mesh` stays within the tolerance of the result, and no triangle tilts by more
/// than half a degree.
SubMesh decimated(const Mesh& mesh);

}  // namespace pitwall
