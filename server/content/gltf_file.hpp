#pragma once

#include <filesystem>
#include <string>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// A file that is whole, is glTF 2.0, and needs no extension that changes its geometry.
struct GltfFile {
  bool binary = false;
  std::string bytes;  ///< GLB, or else JSON in UTF-8.
};

Result<GltfFile> open_gltf_file(const std::filesystem::path& path);

}  // namespace pitwall
