#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pitwall/sim/result.hpp"
#include "server/content/field.hpp"
#include "server/content/gltf_meshopt.hpp"

namespace pitwall {

inline constexpr const char* draco_extension = "KHR_draco_mesh_compression";

/// A file that is whole, is glTF 2.0, and needs no unknown extension that changes its geometry.
struct GltfFile {
  /// Only the members that describe geometry, without `buffers`.
  std::string json;
  /// Each is as long as its `byteLength`. They are loaded here because tinygltf takes a `+` in a
  /// name for a space, and refuses a file that is longer than its buffer.
  std::vector<std::vector<std::uint8_t>> buffers;
  /// The buffer views that have no plain copy, by index. The buffer that they name is empty.
  std::map<int, MeshoptView> packed_views;
  /// All its JSON, for the materials.
  std::optional<Field> root;
};

Result<GltfFile> open_gltf_file(const std::filesystem::path& path);

/// The data that a `uri` of such a file holds, or the file that it names.
Result<std::vector<std::uint8_t>> read_gltf_uri(const Field& uri, std::size_t most_file_bytes);
std::optional<Field> extension_of(const Field& object, std::string_view name);

}  // namespace pitwall
