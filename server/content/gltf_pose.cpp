#include "server/content/gltf_pose.hpp"

#include <utility>

namespace pitwall {
namespace {

Affine affine_of_matrix(const double* columns) {
  const auto column = [&](std::size_t i) {
    return Vec3{columns[4 * i], columns[4 * i + 1], columns[4 * i + 2]};
  };
  return {column(0), column(1), column(2), column(3)};
}

}  // namespace

Affine transform_of(const gltf::Node& node) {
  const auto given = [](const std::vector<double>& numbers, std::size_t count) {
    if (!numbers.empty() && numbers.size() != count) refuse_gltf("has a malformed node transform");
    return !numbers.empty();
  };
  const auto vec3 = [](const double* at) { return Vec3{at[0], at[1], at[2]}; };
  if (given(node.matrix, 16)) return affine_of_matrix(node.matrix.data());
  const Vec3 scale = given(node.scale, 3) ? vec3(node.scale.data()) : Vec3{1, 1, 1};
  const std::vector<double>& q = node.rotation;
  const Quat turn = given(q, 4) ? normalized(Quat{q[0], q[1], q[2], q[3]}) : Quat{};
  return {rotate(turn, {scale.x, 0, 0}), rotate(turn, {0, scale.y, 0}),
          rotate(turn, {0, 0, scale.z}),
          given(node.translation, 3) ? vec3(node.translation.data()) : Vec3{}};
}

Skinner::Skinner(const gltf::Model& model, AccessorReader& reader)
    : model_(model), reader_(reader), parents_(model.nodes.size(), -1), world_(model.nodes.size()) {
  for (std::size_t parent = 0; parent < model.nodes.size(); ++parent) {
    for (const int child : model.nodes[parent].children) {
      if (child >= 0 && std::cmp_less(child, parents_.size())) {
        parents_[child] = static_cast<int>(parent);
      }
    }
  }
}

bool Skinner::pose(int skin, const gltf::Primitive& primitive, std::vector<Vec3>& vertices,
                   std::vector<Vec3>& normals) {
  const std::vector<Affine>& matrices = joint_matrices(skin);
  std::vector<Vec3> sums(vertices.size());
  std::vector<Vec3> turned(normals.size());
  std::vector<double> totals(vertices.size());
  double mirrored_weight = 0;  // Less the weight that is not.
  for (int set = 0; primitive.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
    const auto joints = influences(primitive, fmt::format("JOINTS_{}", set), vertices.size());
    const auto weights = influences(primitive, fmt::format("WEIGHTS_{}", set), vertices.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
      if (weights[i] == 0) continue;
      const Affine& matrix = matrices[checked_index(joints[i], matrices.size(), "joint")];
      sums[i / 4] += matrix.place(vertices[i / 4]) * weights[i];
      if (!normals.empty()) turned[i / 4] += matrix.turn_normal(normals[i / 4]) * weights[i];
      totals[i / 4] += weights[i];
      mirrored_weight += matrix.mirrors() ? weights[i] : -weights[i];
    }
  }
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (totals[i] == 0) continue;
    vertices[i] = sums[i] / totals[i];
    if (!normals.empty()) normals[i] = turned[i];
  }
  return mirrored_weight > 0;
}

std::vector<double> Skinner::influences(const gltf::Primitive& primitive, const std::string& name,
                                        std::size_t vertices) {
  if (!primitive.attributes.contains(name)) refuse_gltf("has a skinned mesh with no " + name);
  std::vector<double> numbers = reader_.read(primitive, name, TINYGLTF_TYPE_VEC4);
  if (numbers.size() != 4 * vertices) refuse_gltf("has a " + name + " of the wrong length");
  return numbers;
}

const std::vector<Affine>& Skinner::joint_matrices(int index) {
  const auto [entry, is_new] = joint_matrices_.try_emplace(index);
  std::vector<Affine>& matrices = entry->second;
  if (!is_new) return matrices;
  const gltf::Skin& skin = gltf_item(model_.skins, index, "skin");
  for (const int joint : skin.joints) matrices.push_back(world_transform(joint));
  if (skin.inverseBindMatrices < 0) return matrices;
  const std::vector<double> inverses = reader_.read(skin.inverseBindMatrices, TINYGLTF_TYPE_MAT4);
  if (inverses.size() < 16 * matrices.size()) refuse_gltf("has too few inverse bind matrices");
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    matrices[i] = matrices[i] * affine_of_matrix(&inverses[16 * i]);
  }
  return matrices;
}

// A joint need not be in the scene.
Affine Skinner::world_transform(int node) {
  gltf_item(model_.nodes, node, "node");
  std::vector<int> unplaced;
  for (; node >= 0 && !world_[node]; node = parents_[node]) {
    if (unplaced.size() == world_.size()) refuse_gltf("has a joint that is its own ancestor");
    unplaced.push_back(node);
  }
  Affine transform = node >= 0 ? *world_[node] : Affine{};
  for (; !unplaced.empty(); unplaced.pop_back()) {
    transform = transform * transform_of(model_.nodes[unplaced.back()]);
    world_[unplaced.back()] = transform;
  }
  return transform;
}

}  // namespace pitwall
