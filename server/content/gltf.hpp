#pragma once

#include <filesystem>
#include <vector>

#include "server/content/sub_mesh.hpp"

namespace pitwall {

/// The triangles of a GLB or glTF file's scene, with every node's transform applied: a sub-mesh for
/// each primitive of each node. Refuses more than `max_triangles` before it decodes any.
Result<std::vector<SubMesh>> read_gltf(const std::filesystem::path& path,
                                       std::size_t max_triangles);

}  // namespace pitwall
