#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "pitwall/sim/shape.hpp"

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

/// Bounds the work on a small file that uses the same data again and again.
class AccessorReader {
 public:
  explicit AccessorReader(const gltf::Model& model) : model_(model) {}

  /// Its elements' numbers, one after another. `type` is a `TINYGLTF_TYPE_`.
  std::vector<double> read(int index, int type);

 private:
  const gltf::Model& model_;
  std::size_t elements_left_ = 32 * Mesh::max_triangles;
};

}  // namespace pitwall
