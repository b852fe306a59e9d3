#pragma once

#include <span>
#include <string>
#include <vector>

#include "pitwall/sim/shape.hpp"

namespace pitwall {

/// Triangles as a file gives them.
struct SubMesh {
  std::string name;  ///< For messages. Empty for a mesh that is written inline.
  int object = 0;    ///< Which of the file's objects it belongs to.
  std::vector<Vec3> vertices;
  std::vector<Mesh::Triangle> triangles;
};

/// One mesh that is the same whatever the order of the pieces, their triangles and their vertices:
/// equal vertices are one, unused ones are gone, and all is sorted. Triangles keep their facing.
SubMesh welded(std::span<const SubMesh> pieces);

/// Each closed sub-mesh, welded. The open ones of an object are welded into one, because exporters
/// cut a solid into a sub-mesh for each material.
std::vector<SubMesh> solids_of(std::span<const SubMesh> pieces);

/// The longest side of the box round the points.
double extent_of(std::span<const Vec3> points);

/// Whether the points lie in one plane, as nearly as a file's 32-bit numbers can put them.
bool is_flat(std::span<const Vec3> points);

std::string too_many_triangles(std::size_t most);
/// For art that is refused: says how to do without it.
Error with_art_advice(Error error);

}  // namespace pitwall
