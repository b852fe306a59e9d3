#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "server/content/gltf_draco.hpp"
#include "server/content/gltf_meshopt.hpp"

// tinygltf parses the file but checks no index or range, so each is checked where it is used.
namespace pitwall {

namespace gltf = tinygltf;

[[noreturn]] inline void refuse_gltf(const std::string& cause) { throw std::runtime_error(cause); }

template <class T>
const T& gltf_item(const std::vector<T>& items, int index, std::string_view what) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    refuse_gltf(fmt::format("names {} {}, but has {}", what, index, items.size()));
  }
  return items[index];
}

std::uint32_t checked_index(double index, std::size_t count, std::string_view what = "vertex");

/// 0 for points and lines. Draco may have left out those with no area.
std::size_t triangle_count(const gltf::Model& model, const gltf::Primitive& primitive);

/// Decodes only what is read, and bounds the work on a small file that uses the same data again and
/// again.
class AccessorReader {
 public:
  AccessorReader(const gltf::Model& model, const std::map<int, MeshoptView>& packed_views)
      : model_(model), packed_views_(packed_views) {}

  /// Its elements' numbers, one after another. `type` is a `TINYGLTF_TYPE_`.
  std::vector<double> read(int index, int type);
  /// The same, of an attribute that the primitive has.
  std::vector<double> read(const gltf::Primitive& primitive, const std::string& name, int type);
  /// Null unless Draco holds the only copy of the primitive. It lasts until the next is asked for.
  DracoPrimitive* draco_of(const gltf::Primitive& primitive);
  std::span<const std::uint8_t> bytes_of(int view_index);

 private:
  /// `count` elements of `width` numbers each, in a buffer view.
  struct Run {
    int view;
    std::size_t offset, count, width;
    int component_type;
    bool normalized;
  };

  void spend(std::size_t elements);
  std::vector<double> read_run(const Run& run);
  void apply_sparse(const gltf::Accessor& accessor, Run run, std::vector<double>& numbers);

  const gltf::Model& model_;
  const std::map<int, MeshoptView>& packed_views_;
  std::size_t elements_left_ = 32 * Mesh::max_triangles;
  std::map<int, std::vector<std::uint8_t>> unpacked_;
  std::size_t unpacked_bytes_ = 0;
  const gltf::Primitive* decoded_from_ = nullptr;
  std::optional<DracoPrimitive> decoded_;
};

}  // namespace pitwall
