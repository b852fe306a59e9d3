#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// A file that is whole, is glTF 2.0, and needs no extension that changes its geometry.
struct GltfFile {
  /// Only the members that describe geometry, without `buffers`.
  std::string json;
  /// Each is as long as its `byteLength`. They are loaded here because tinygltf takes a `+` in a
  /// name for a space, and refuses a file that is longer than its buffer.
  std::vector<std::vector<std::uint8_t>> buffers;
};

Result<GltfFile> open_gltf_file(const std::filesystem::path& path);

}  // namespace pitwall
