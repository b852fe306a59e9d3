#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "server/content/sub_mesh.hpp"

namespace pitwall::testing {

/// Writes glTF files. The caller gives the JSON that is not about buffers.
class GlbWriter {
 public:
  static constexpr int unsigned_byte = 5121, unsigned_short = 5123, unsigned_int = 5125,
                       real = 5126;

  /// Each gives the index of what it adds. `keys` are more JSON members, each after a comma.
  template <class T>
  std::size_t view(const std::vector<T>& numbers, const std::string& keys = "") {
    const std::size_t size = numbers.size() * sizeof(T);
    views_.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})",
                                 buffer_.size(), size, keys));
    buffer_.append(reinterpret_cast<const char*>(numbers.data()), size);
    buffer_.append((4 - size % 4) % 4, '\0');
    return views_.size() - 1;
  }
  std::size_t accessor(std::size_t view, int component, std::size_t count, std::string_view type,
                       const std::string& keys = "") {
    accessors_.push_back(
        fmt::format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}"{}}})", view,
                    component, count, type, keys));
    return accessors_.size() - 1;
  }
  void accessor_without_data(int component, std::size_t count, std::string_view type) {
    accessors_.push_back(
        fmt::format(R"({{"componentType":{},"count":{},"type":"{}"}})", component, count, type));
  }
  std::size_t positions(const std::vector<Vec3>& points) {
    std::vector<float> numbers;
    for (const Vec3 p : points) {
      for (const double each : {p.x, p.y, p.z}) numbers.push_back(static_cast<float>(each));
    }
    return accessor(view(numbers), real, points.size(), "VEC3");
  }
  template <class T>
  std::size_t indices(const std::vector<T>& numbers) {
    const int component = sizeof(T) == 1   ? unsigned_byte
                          : sizeof(T) == 2 ? unsigned_short
                                           : unsigned_int;
    return accessor(view(numbers), component, numbers.size(), "SCALAR");
  }

  static std::string primitive(std::size_t positions, const std::string& keys = "") {
    return fmt::format(R"({{"attributes":{{"POSITION":{}}}{}}})", positions, keys);
  }
  std::string primitive(const SubMesh& mesh) {
    std::vector<std::uint32_t> corners;
    for (const Mesh::Triangle& t : mesh.triangles)
      corners.insert(corners.end(), t.begin(), t.end());
    const std::size_t points = positions(mesh.vertices);
    return primitive(points, fmt::format(R"(,"indices":{})", indices(corners)));
  }

  /// The members for one mesh of these primitives, in a scene whose root is the first node.
  static std::string scene(const std::string& primitives,
                           const std::string& nodes = R"({"mesh":0})") {
    return fmt::format(
        R"("scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{}],"meshes":[{{"primitives":[{}]}}])",
        nodes, primitives);
  }

  [[nodiscard]] const std::string& buffer() const { return buffer_; }

  [[nodiscard]] std::string gltf(const std::string& members, const std::string& uri = "") const {
    return fmt::format(
        R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{}{}}}],"bufferViews":[{}],)"
        R"("accessors":[{}],{}}})",
        buffer_.size(), uri.empty() ? "" : R"(,"uri":")" + uri + '"', fmt::join(views_, ","),
        fmt::join(accessors_, ","), members);
  }

  [[nodiscard]] std::string glb(const std::string& members) const {
    std::string json = gltf(members);
    json.append((4 - json.size() % 4) % 4, ' ');
    return "glTF" + word(2) + word(28 + json.size() + buffer_.size()) + word(json.size()) + "JSON" +
           json + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  }

  static std::string glb_of(const SubMesh& mesh, const std::string& nodes = R"({"mesh":0})") {
    GlbWriter file;
    return file.glb(scene(file.primitive(mesh), nodes));
  }

 private:
  static std::string word(std::size_t value) {
    std::string bytes;
    for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
  }

  std::string buffer_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
};

/// Adds `rows` by `columns` cells of two triangles each. `point` gives the corner at a row and a
/// column.
template <class Point>
void add_sheet(SubMesh& mesh, std::uint32_t rows, std::uint32_t columns, Point point) {
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(point(row, column));
      if (row == 0 || column == 0) continue;
      const std::uint32_t behind = here - columns - 1;
      mesh.triangles.push_back({behind - 1, behind, here});
      mesh.triangles.push_back({behind - 1, here, here - 1});
    }
  }
}

}  // namespace pitwall::testing
