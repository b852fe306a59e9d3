#include "server/content/gltf.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <fmt/core.h>

#include "server/content/gltf_file.hpp"
#include "server/content/gltf_pose.hpp"
#include "server/content/gltf_surface.hpp"

namespace pitwall {
namespace {

gltf::Model parse_gltf(GltfFile& file) {
  gltf::Model model;
  std::string error;
  std::string warning;
  if (!gltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, file.json.data(),
                                            static_cast<unsigned>(file.json.size()), "")) {
    refuse_gltf(fmt::format("cannot be read: {:.200}", error.substr(0, error.find('\n'))));
  }
  for (auto& bytes : file.buffers) model.buffers.emplace_back().data = std::move(bytes);
  return model;
}

/// The nodes of the file's scene, or those with no parent if it has none.
std::vector<int> root_nodes(const gltf::Model& model) {
  if (!model.scenes.empty()) {
    return gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  }
  std::vector<int> roots(model.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const gltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      gltf_item(model.nodes, child, "node");
      roots[child] = -1;
    }
  }
  std::erase(roots, -1);
  return roots;
}

struct PlacedMesh {
  int node;
  Affine transform;
};

std::vector<PlacedMesh> placed_meshes(const gltf::Model& model) {
  std::vector<PlacedMesh> found;
  std::vector<PlacedMesh> waiting;
  std::vector<bool> seen(model.nodes.size());
  for (const int root : root_nodes(model)) waiting.push_back({root});
  while (!waiting.empty()) {
    const auto [index, parent] = waiting.back();
    waiting.pop_back();
    const gltf::Node& node = gltf_item(model.nodes, index, "node");
    if (seen[index]) refuse_gltf(fmt::format("node {} has two parents, or is its own", index));
    seen[index] = true;
    if (node.extensions.contains("EXT_mesh_gpu_instancing")) {
      refuse_gltf("uses EXT_mesh_gpu_instancing; export it again without GPU instances");
    }
    const Affine transform = parent * transform_of(node);
    if (node.mesh >= 0) found.push_back({index, transform});
    for (const int child : node.children) waiting.push_back({child, transform});
  }
  return found;
}

std::vector<Vec3> read_morphed(AccessorReader& reader, const gltf::Primitive& primitive,
                               const std::string& name, const std::vector<double>& weights) {
  std::vector<double> numbers = reader.read(primitive, name, TINYGLTF_TYPE_VEC3);
  for (std::size_t i = 0; i < std::min(weights.size(), primitive.targets.size()); ++i) {
    if (weights[i] == 0 || !primitive.targets[i].contains(name)) continue;
    const auto moves = reader.read(primitive.targets[i].at(name), TINYGLTF_TYPE_VEC3);
    if (moves.size() != numbers.size()) refuse_gltf("has a morph target of the wrong length");
    for (std::size_t k = 0; k < moves.size(); ++k) numbers[k] += weights[i] * moves[k];
  }
  std::vector<Vec3> vectors;
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    vectors.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  }
  return vectors;
}

std::vector<Mesh::Triangle> read_faces(AccessorReader& reader, const gltf::Primitive& primitive,
                                       std::size_t count, std::size_t vertices) {
  if (const DracoPrimitive* draco = reader.draco_of(primitive)) return draco->triangles();
  const std::vector<double> indices = primitive.indices >= 0
                                          ? reader.read(primitive.indices, TINYGLTF_TYPE_SCALAR)
                                          : std::vector<double>{};
  const auto corner = [&](std::size_t i) {
    return indices.empty() ? static_cast<std::uint32_t>(i) : checked_index(indices[i], vertices);
  };
  std::vector<Mesh::Triangle> triangles;
  for (std::size_t i = 0; i < count; ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
      triangles.push_back({corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)});
    } else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      triangles.push_back({corner(0), corner(i + 1), corner(i + 2)});
    } else if (corner(i) != corner(i + 1) && corner(i + 1) != corner(i + 2) &&
               corner(i) != corner(i + 2)) {  // A repeated corner only joins two strips.
      triangles.push_back({corner(i), corner(i + 1 + i % 2), corner(i + 2 - i % 2)});
    }
  }
  return triangles;
}

void check_triangle_total(const gltf::Model& model, const std::vector<PlacedMesh>& placed,
                          std::size_t most) {
  std::size_t total = 0;
  for (const PlacedMesh& each : placed) {
    const gltf::Mesh& mesh = gltf_item(model.meshes, model.nodes[each.node].mesh, "mesh");
    for (const gltf::Primitive& primitive : mesh.primitives) {
      total += std::clamp<std::size_t>(triangle_count(model, primitive), 1, most + 1);
      if (total > most) refuse_gltf(too_many_triangles(most));
    }
  }
}

bool has_art(const gltf::Model& model, const std::vector<PlacedMesh>& placed) {
  return std::ranges::any_of(placed, [&](const PlacedMesh& each) {
    return std::ranges::any_of(
        model.meshes[model.nodes[each.node].mesh].primitives, [](const gltf::Primitive& primitive) {
          return primitive.material >= 0 || primitive.attributes.contains("COLOR_0");
        });
  });
}

/// Where the request puts a primitive's surface. It is counted with the rest of the file's art.
void add_surface(const ArtRequest& art, SubMesh mesh, std::vector<Vec3> normals, auto read) {
  for (Vec3& vertex : mesh.vertices) vertex = art.pose * (vertex * art.scale);
  for (Vec3& normal : normals) normal = rotate(art.pose.rotation, normal);
  if (const MaybeError error =
          art.look.art_read().add(art.surfaces.emplace_back(read(mesh, normals)))) {
    refuse_gltf(with_art_advice(*error).cause);
  }
}

std::vector<SubMesh> sub_meshes_of(GltfFile file, std::size_t max_triangles,
                                   const ArtRequest* art) {
  if (art == nullptr) file.root.reset();
  const gltf::Model model = parse_gltf(file);
  std::string().swap(file.json);
  const std::vector<PlacedMesh> placed = placed_meshes(model);
  check_triangle_total(model, placed, max_triangles);
  AccessorReader reader(model, file.packed_views);
  Skinner skinner(model, reader);
  std::optional<GltfMaterials> materials;
  if (art != nullptr && has_art(model, placed)) materials.emplace(*file.root, reader, art->look);
  std::vector<SubMesh> all;
  for (const auto& [index, transform] : placed) {
    const gltf::Node& node = model.nodes[index];
    const gltf::Mesh& mesh = model.meshes[node.mesh];
    for (const gltf::Primitive& primitive : mesh.primitives) {
      const std::size_t count = triangle_count(model, primitive);
      if (count == 0) continue;
      SubMesh sub{node.name.empty() ? fmt::format("node {}", index) : node.name.substr(0, 64),
                  index};
      const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
      sub.vertices = read_morphed(reader, primitive, "POSITION", weights);
      std::vector<Vec3> normals;
      if (materials && primitive.attributes.contains("NORMAL")) {
        normals = read_morphed(reader, primitive, "NORMAL", weights);
        if (normals.size() != sub.vertices.size()) refuse_gltf("has a NORMAL of the wrong length");
      }
      sub.triangles = read_faces(reader, primitive, count, sub.vertices.size());
      bool mirrored = transform.mirrors();
      if (node.skin >= 0) {  // Its own node has no say.
        mirrored = skinner.pose(node.skin, primitive, sub.vertices, normals);
      } else {
        for (Vec3& vertex : sub.vertices) vertex = transform.place(vertex);
        for (Vec3& normal : normals) normal = transform.turn_normal(normal);
      }
      if (!std::ranges::all_of(sub.vertices, [](Vec3 v) { return std::isfinite(length(v)); })) {
        refuse_gltf("has a vertex that is not finite");
      }
      if (mirrored) {
        for (Mesh::Triangle& triangle : sub.triangles) std::swap(triangle[1], triangle[2]);
      }
      if (materials && !sub.triangles.empty()) {
        add_surface(*art, sub, std::move(normals), [&](const SubMesh& there, const auto& facing) {
          return read_gltf_surface(model, primitive, there, facing, reader, *materials);
        });
      }
      all.push_back(std::move(sub));
    }
  }
  if (all.empty()) refuse_gltf("has no triangles in its scene");
  return all;
}

}  // namespace

Result<std::vector<SubMesh>> read_gltf(const std::filesystem::path& path, std::size_t max_triangles,
                                       const ArtRequest* art) {
  Result<GltfFile> file = open_gltf_file(path);
  if (!file) return file.error();
  try {
    return sub_meshes_of(*std::move(file), max_triangles, art);
  } catch (const Refusal& refusal) {
    return refusal.error;
  } catch (const std::runtime_error& refusal) {
    return Error{path.string(), refusal.what()};
  }
}

}  // namespace pitwall
