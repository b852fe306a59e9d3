#include "server/content/gltf_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include <fmt/core.h>
#include <tiny_gltf.h>
#include <nlohmann/json.hpp>

#include "server/base/files.hpp"
#include "server/content/field.hpp"

namespace pitwall {
namespace {

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t glb_chunk_header_bytes = 8;
constexpr std::string_view export_advice = "in Blender, use File > Export > glTF 2.0";
/// tinygltf takes some 500 bytes for each.
constexpr std::size_t max_gltf_list_items = 250'000;

struct GltfChunks {
  std::string json;
  std::string_view binary;  ///< Empty if there is none.
};

std::size_t glb_word(std::string_view bytes, std::size_t at) {
  std::size_t word = 0;
  for (std::size_t i = 4; i-- > 0;) word = word << 8 | static_cast<unsigned char>(bytes[at + i]);
  return word;
}

Result<GltfChunks> glb_chunks(std::string_view glb) {
  const Error cut_short{"", "is cut short or damaged; export or copy it again"};
  if (glb.size() < glb_header_bytes + glb_chunk_header_bytes) return cut_short;
  if (glb_word(glb, 4) != 2) {
    return Error{"", fmt::format("is GLB version {}; {}", glb_word(glb, 4), export_advice)};
  }
  const std::size_t end = glb_word(glb, 8);
  if (end > glb.size()) return cut_short;
  GltfChunks chunks;
  for (std::size_t at = glb_header_bytes; at != end;) {
    if (at + glb_chunk_header_bytes > end) return cut_short;
    const std::string_view data = glb.substr(at + glb_chunk_header_bytes, glb_word(glb, at));
    if (at == glb_header_bytes) chunks.json = data;
    if (glb.substr(at + 4).starts_with("BIN")) chunks.binary = data;
    at += glb_chunk_header_bytes + glb_word(glb, at);
  }
  return chunks;
}

Result<GltfChunks> gltf_chunks(std::string_view bytes) {
  if (bytes.starts_with("version https://git-lfs")) {
    return Error{"", "is a Git LFS pointer; run git lfs pull to get the mesh"};
  }
  if (bytes.starts_with("glTF")) return glb_chunks(bytes);
  Result<std::string> text = decode_text(std::string(bytes));
  return GltfChunks{.json = text ? *std::move(text) : ""};
}

bool is_readable_extension(std::string_view name) {
  constexpr std::array<std::string_view, 5> starts{"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                                   "KHR_lights_", "KHR_mesh_quantization"};
  return name == draco_extension || name == meshopt_extension ||
         std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

/// Runs before tinygltf, which takes a file with an unknown extension for a damaged one.
void check_gltf_header(const Field& root) {
  if (!root.has("asset") || !root["asset"]["version"].text().starts_with("2.")) {
    root.refuse(fmt::format("is not glTF 2.0; {}", export_advice));
  }
  for (const Field& extension : root.items_of("extensionsRequired")) {
    const std::string& name = extension.text();
    if (is_readable_extension(name)) continue;
    root.refuse(fmt::format("needs {:.64}, which Pitwall cannot read; export it again {}", name,
                            name.ends_with("_compression")
                                ? "with Draco, with EXT_meshopt_compression, or without compression"
                                : "without that extension"));
  }
}

/// As RFC 3986 has it, so a `+` is itself. So is a `%` that two hex digits do not follow.
std::string percent_decoded(std::string_view uri) {
  std::string name;
  while (!uri.empty()) {
    std::uint8_t byte = 0;
    const bool escape = uri[0] == '%' && uri.size() >= 3 &&
                        std::from_chars(&uri[1], uri.data() + 3, byte, 16).ptr == uri.data() + 3;
    name += escape ? static_cast<char>(byte) : uri[0];
    uri.remove_prefix(escape ? 3 : 1);
  }
  return name;
}

/// Loads a file's buffers, up to the size limit of one file in all.
class BufferLoader {
 public:
  explicit BufferLoader(std::string_view binary_chunk) : binary_chunk_(binary_chunk) {}

  std::vector<std::uint8_t> load(const Field& buffer) {
    const std::size_t length = buffer["byteLength"].whole(0, UINT32_MAX);
    std::vector<std::uint8_t> bytes =
        buffer.has("uri") && !buffer["uri"].text().empty()
            ? read_uri(buffer["uri"])
            : std::vector<std::uint8_t>(binary_chunk_.begin(), binary_chunk_.end());
    if (bytes.size() < length) {
      buffer["byteLength"].refuse(
          fmt::format("is {}, but its data has only {} bytes", length, bytes.size()));
    }
    // The GLB's own chunk, or a data URI, may come on top of the files.
    loaded_bytes_ += bytes.size();
    if (loaded_bytes_ > 2 * max_file_bytes) {
      buffer.refuse(fmt::format("brings the buffers to over {} bytes", 2 * max_file_bytes));
    }
    bytes.resize(length);
    return bytes;
  }

 private:
  std::vector<std::uint8_t> read_uri(const Field& uri) {
    auto read = read_gltf_uri(uri, max_file_bytes - file_bytes_);
    if (!read) uri.refuse(read.error().message());
    if (!uri.text().starts_with("data:")) file_bytes_ += read->size();
    return *std::move(read);
  }

  std::string_view binary_chunk_;
  std::size_t file_bytes_ = 0;
  std::size_t loaded_bytes_ = 0;
};

/// One that only stands for what meshopt decodes to has no data.
std::vector<std::vector<std::uint8_t>> load_buffers(const Field& root, BufferLoader loader) {
  const bool is_packed =
      std::ranges::any_of(root.items_of("extensionsRequired"),
                          [](const Field& name) { return name.text() == meshopt_extension; });
  std::vector<std::vector<std::uint8_t>> buffers;
  for (const Field& buffer : root.items_of("buffers")) {
    const bool is_placeholder = !buffer.has("uri") && (extension_of(buffer, meshopt_extension) ||
                                                       (is_packed && !buffers.empty()));
    buffers.push_back(is_placeholder ? std::vector<std::uint8_t>() : loader.load(buffer));
  }
  return buffers;
}

void find_packed_views(const Field& root, GltfFile& file) {
  int index = 0;
  for (const Field& view : root.items_of("bufferViews")) {
    if (const std::optional<Field> packing = extension_of(view, meshopt_extension)) {
      const std::size_t plain = view["buffer"].whole(0, UINT32_MAX);
      if (plain >= file.buffers.size() || file.buffers[plain].empty()) {
        file.packed_views[index] = MeshoptView::read(*packing, file.buffers);
      }
    }
    ++index;
  }
}

/// tinygltf refuses indices that have no buffer view, so Draco's are given that of their stream.
std::string accessors_json(const Field& root) {
  std::map<std::size_t, std::uint32_t> streams;
  for (const Field& mesh : root.items_of("meshes")) {
    for (const Field& primitive : mesh.items_of("primitives")) {
      const std::optional<Field> draco = extension_of(primitive, draco_extension);
      if (!draco || !primitive.has("indices")) continue;
      streams[primitive["indices"].whole(0, INT32_MAX)] =
          (*draco)["bufferView"].whole(0, INT32_MAX);
    }
  }
  std::string json = "[";
  std::size_t index = 0;
  for (const Field& accessor : root["accessors"].items()) {
    std::string text = accessor.json().dump();
    if (streams.contains(index) && accessor.has("count") && !accessor.has("bufferView")) {
      text.insert(1, fmt::format(R"("bufferView":{},)", streams[index]));
    }
    json += (index++ == 0 ? "" : ",") + text;
  }
  return json + ']';
}

/// So that materials, images and animations cost nothing, and cannot get a file refused.
std::string geometry_json(const Field& root) {
  std::string json = R"({"asset":{"version":"2.0"})";
  if (root.has("scene")) json += R"(,"scene":)" + root["scene"].json().dump();
  for (const char* key : {"scenes", "nodes", "skins", "meshes", "accessors", "bufferViews"}) {
    const std::optional<Field> list = root.find(key);
    if (!list) continue;
    if (list->size() > max_gltf_list_items) {
      list->refuse(fmt::format("has {} items; the most is {}", list->size(), max_gltf_list_items));
    }
    json += fmt::format(
        R"(,"{}":{})", key,
        std::string_view(key) == "accessors" ? accessors_json(root) : list->json().dump());
  }
  return json + '}';
}

}  // namespace

std::optional<Field> extension_of(const Field& object, std::string_view name) {
  const std::optional<Field> extensions = object.find("extensions");
  return extensions ? extensions->find(name) : std::nullopt;
}

Result<std::vector<std::uint8_t>> read_gltf_uri(const Field& uri, std::size_t most_file_bytes) {
  if (!uri.text().starts_with("data:")) {
    const auto path = find_mesh_file(percent_decoded(uri.text()), uri.source());
    return path ? read_file(*path, most_file_bytes) : path.error();
  }
  std::vector<std::uint8_t> bytes;
  std::string media_type;
  if (tinygltf::DecodeDataURI(&bytes, media_type, uri.text(), 0, /*checkSize=*/false)) return bytes;
  return Error{"", "must be base64 of the type application/octet-stream, image/png or image/jpeg"};
}

Result<GltfFile> open_gltf_file(const std::filesystem::path& path) {
  const auto bytes = read_file(path);
  if (!bytes) return bytes.error();
  Result<GltfChunks> chunks =
      gltf_chunks({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
  if (!chunks) return Error{path.string(), chunks.error().cause};
  const std::size_t first = chunks->json.find_first_not_of(" \t\r\n");
  if (first == std::string::npos || chunks->json[first] != '{') {
    return Error{path.string(), fmt::format("is not a GLB or glTF file; {}", export_advice)};
  }
  try {
    const Field root = Field::parse({.label = path.string(),
                                     .text = std::move(chunks->json),
                                     .folder = path.parent_path(),
                                     .on_disk = true},
                                    nullptr, file_limits());
    check_gltf_header(root);
    GltfFile file{.json = geometry_json(root),
                  .buffers = load_buffers(root, BufferLoader(chunks->binary)),
                  .root = root};
    find_packed_views(root, file);
    return file;
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

}  // namespace pitwall
