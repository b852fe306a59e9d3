#pragma once

#include "server/content/gltf_material.hpp"
#include "server/content/sub_mesh.hpp"

namespace pitwall {

/// A primitive with its material, UVs and colours, and only the vertices that it uses. `mesh` and
/// `normals`, which may be empty, are the primitive's, in their final places.
ArtSurface read_gltf_surface(const gltf::Model& model, const gltf::Primitive& primitive,
                             const SubMesh& mesh, std::span<const Vec3> normals,
                             AccessorReader& reader, GltfMaterials& materials);

}  // namespace pitwall
