#pragma once

#include <filesystem>
#include <vector>

#include "pitwall/protocol/art.hpp"
#include "server/content/field.hpp"
#include "server/content/sub_mesh.hpp"

namespace pitwall {

/// Asks for a file's art.
struct ArtRequest {
  Field look;  ///< What names the file.
  Pose pose;   ///< Of the file, in its part or body.
  double scale = 1;
  /// Gains one for each sub-mesh, unless the file has no material and no vertex colours.
  std::vector<ArtSurface>& surfaces;
};

/// The triangles of a GLB or glTF file's scene, with every node's transform applied: a sub-mesh for
/// each primitive of each node. Refuses more than `max_triangles` before it decodes any.
Result<std::vector<SubMesh>> read_gltf(const std::filesystem::path& path, std::size_t max_triangles,
                                       const ArtRequest* art = nullptr);

}  // namespace pitwall
