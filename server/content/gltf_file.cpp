#include "server/content/gltf_file.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "server/content/field.hpp"
#include "server/content/files.hpp"

namespace pitwall {
namespace {

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t glb_chunk_header_bytes = 8;
constexpr std::string_view export_advice = "in Blender, use File > Export > glTF 2.0";

std::size_t glb_word(std::string_view bytes, std::size_t at) {
  std::size_t word = 0;
  for (std::size_t i = 4; i-- > 0;) word = word << 8 | static_cast<unsigned char>(bytes[at + i]);
  return word;
}

Result<std::string> json_chunk_of(std::string_view glb) {
  const Error cut_short{"", "is cut short or damaged; export or copy it again"};
  if (glb.size() < glb_header_bytes + glb_chunk_header_bytes) return cut_short;
  if (glb_word(glb, 4) != 2) {
    return Error{"", fmt::format("is GLB version {}; {}", glb_word(glb, 4), export_advice)};
  }
  const std::size_t end = glb_word(glb, 8);
  if (end > glb.size()) return cut_short;
  for (std::size_t at = glb_header_bytes; at != end;) {
    if (at + glb_chunk_header_bytes > end) return cut_short;
    at += glb_chunk_header_bytes + glb_word(glb, at);
  }
  return std::string(
      glb.substr(glb_header_bytes + glb_chunk_header_bytes, glb_word(glb, glb_header_bytes)));
}

bool is_readable_extension(std::string_view name) {
  constexpr std::array<std::string_view, 5> starts{"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                                   "KHR_lights_", "KHR_mesh_quantization"};
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

/// Runs before tinygltf, which takes a compressed file for a damaged one.
void check_gltf_header(const Field& root) {
  if (!root.has("asset") || !root["asset"]["version"].text().starts_with("2.")) {
    root.refuse(fmt::format("is not glTF 2.0; {}", export_advice));
  }
  for (const Field& extension : root.items_of("extensionsRequired")) {
    const std::string& name = extension.text();
    if (is_readable_extension(name)) continue;
    root.refuse(fmt::format("needs {:.64}, which Pitwall cannot read; export it again {}", name,
                            name.ends_with("_compression")
                                ? "without compression (in Blender, untick Data > Compression)"
                                : "without that extension"));
  }
}

}  // namespace

Result<GltfFile> open_gltf_file(const std::filesystem::path& path) {
  const auto bytes = read_file(path);
  if (!bytes) return bytes.error();
  GltfFile file{.bytes = std::string(bytes->begin(), bytes->end())};
  file.binary = file.bytes.starts_with("glTF");
  if (file.bytes.starts_with("version https://git-lfs")) {
    return Error{path.string(), "is a Git LFS pointer; run git lfs pull to get the mesh"};
  }

  Result<std::string> json = file.binary ? json_chunk_of(file.bytes) : decode_text(file.bytes);
  if (file.binary && !json) return Error{path.string(), json.error().cause};
  const std::size_t first = json ? json->find_first_not_of(" \t\r\n") : std::string::npos;
  if (first == std::string::npos || (*json)[first] != '{') {
    return Error{path.string(), fmt::format("is not a GLB or glTF file; {}", export_advice)};
  }
  if (!file.binary) file.bytes = *json;
  try {
    check_gltf_header(Field::parse({path.string(), *std::move(json)}, nullptr));
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
  return file;
}

}  // namespace pitwall
