#pragma once

#include <map>
#include <optional>

#include "server/content/gltf_accessor.hpp"

// Where a glTF file's nodes and skins put its vertices.
namespace pitwall {

struct Affine {
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

  [[nodiscard]] Vec3 turn(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vec3 place(Vec3 v) const { return turn(v) + origin; }
  [[nodiscard]] bool mirrors() const { return dot(cross(x, y), z) < 0; }
  /// Keeps it square to its surface under any scale, but not of its length.
  [[nodiscard]] Vec3 turn_normal(Vec3 n) const {
    return (cross(y, z) * n.x + cross(z, x) * n.y + cross(x, y) * n.z) * (mirrors() ? -1 : 1);
  }
  Affine operator*(const Affine& inner) const {
    return {turn(inner.x), turn(inner.y), turn(inner.z), place(inner.origin)};
  }
};

/// Within its parent.
Affine transform_of(const gltf::Node& node);

/// Poses skinned meshes as a viewer shows them at rest. An exporter that quantizes one has nowhere
/// but the inverse bind matrices to put its scale.
class Skinner {
 public:
  Skinner(const gltf::Model& model, AccessorReader& reader);

  /// Moves each vertex to the weighted mean of where its joints put it. Says whether that mirrors.
  /// `normals` is empty, or has one for each vertex.
  bool pose(int skin, const gltf::Primitive& primitive, std::vector<Vec3>& vertices,
            std::vector<Vec3>& normals);

 private:
  std::vector<double> influences(const gltf::Primitive& primitive, const std::string& name,
                                 std::size_t vertices);
  const std::vector<Affine>& joint_matrices(int index);
  Affine world_transform(int node);

  const gltf::Model& model_;
  AccessorReader& reader_;
  std::vector<int> parents_;
  std::vector<std::optional<Affine>> world_;
  std::map<int, std::vector<Affine>> joint_matrices_;
};

}  // namespace pitwall
