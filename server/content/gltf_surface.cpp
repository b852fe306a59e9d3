#include "server/content/gltf_surface.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall {
namespace {

/// `share` is held to the range of the type, whose largest value stands for 1.
template <class Whole>
Whole quantized(double share) {
  const double least = std::is_signed_v<Whole> ? -1 : 0;
  const double held = std::isnan(share) ? 0 : std::clamp(share, least, 1.0);
  return static_cast<Whole>(std::lround(held * std::numeric_limits<Whole>::max()));
}

/// One that a float cannot hold becomes infinite, and is refused with its surface.
float narrowed(double value) {
  const bool fits = std::abs(value) <= std::numeric_limits<float>::max();
  return fits ? static_cast<float>(value + 0.0) : std::numeric_limits<float>::infinity();
}

}  // namespace

ArtSurface read_gltf_surface(const gltf::Model& model, const gltf::Primitive& primitive,
                             const SubMesh& mesh, std::span<const Vec3> normals,
                             AccessorReader& reader, GltfMaterials& materials) {
  const auto attribute = [&](const std::string& name, int type) {
    std::vector<double> numbers = reader.read(primitive, name, type);
    if (numbers.size() != mesh.vertices.size() * gltf::GetNumComponentsInType(type)) {
      refuse_gltf("has a " + name + " of the wrong length");
    }
    return numbers;
  };
  const GltfMaterial read =
      primitive.material >= 0 ? materials.material(primitive.material) : GltfMaterial{};
  ArtSurface surface{.material = read.material};
  std::vector<double> uvs;
  if (read.mapping) {
    const std::string name = fmt::format("TEXCOORD_{}", read.mapping->set);
    if (primitive.attributes.contains(name)) {
      uvs = attribute(name, TINYGLTF_TYPE_VEC2);
    } else {
      materials.warn_of_lost_texture(fmt::format("\"{}\" has no {}", mesh.name, name));
      // Without its texture, the whole surface would glow.
      if (read.material.textures[1].image != nullptr) surface.material.emissive = {};
      surface.material.textures = {};
    }
  }
  std::vector<double> colours;
  if (const auto found = primitive.attributes.find("COLOR_0");
      found != primitive.attributes.end()) {
    const bool has_alpha =
        gltf_item(model.accessors, found->second, "accessor").type == TINYGLTF_TYPE_VEC4;
    colours = attribute("COLOR_0", has_alpha ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
  }

  const auto add_vertex = [&](std::size_t at) {
    const Vec3 position = mesh.vertices[at];
    for (const double each : {position.x, position.y, position.z}) {
      surface.positions.push_back(narrowed(each));
    }
    if (!normals.empty()) {
      const Vec3 normal = normals[at] / length(normals[at]);
      for (const double each : {normal.x, normal.y, normal.z}) {
        surface.normals.push_back(quantized<std::int16_t>(each));
      }
    }
    if (!uvs.empty()) {
      for (const double each : read.mapping->apply(uvs[2 * at], uvs[2 * at + 1])) {
        surface.uvs.push_back(narrowed(each));
      }
    }
    const std::size_t channels = colours.size() / mesh.vertices.size();
    for (std::size_t i = 0; channels > 0 && i < 4; ++i) {
      surface.colours.push_back(
          quantized<std::uint16_t>(i < channels ? colours[channels * at + i] : 1));
    }
  };
  std::vector<std::optional<std::uint32_t>> kept_as(mesh.vertices.size());
  for (const Mesh::Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) {
      if (!kept_as[corner]) {
        kept_as[corner] = static_cast<std::uint32_t>(surface.positions.size() / 3);
        add_vertex(corner);
      }
      surface.corners.push_back(*kept_as[corner]);
    }
  }
  return surface;
}

}  // namespace pitwall
