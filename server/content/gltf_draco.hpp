#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "pitwall/sim/shape.hpp"

namespace draco {
class Mesh;
}

namespace pitwall {

/// One primitive of `KHR_draco_mesh_compression`, decoded. Whatever fails calls `refuse_gltf`.
class DracoPrimitive {
 public:
  struct Limits {
    std::size_t triangles;
    std::size_t numbers;  ///< In all its attributes, since Draco cannot decode one alone.
  };

  /// Holds the counts in the stream to the limits before Draco allocates by them.
  DracoPrimitive(std::span<const std::uint8_t> stream, Limits limits);
  ~DracoPrimitive();

  /// What counted against `Limits::numbers`.
  [[nodiscard]] std::size_t numbers() const { return numbers_; }
  [[nodiscard]] std::vector<Mesh::Triangle> triangles() const;
  /// `width` numbers for each vertex.
  [[nodiscard]] std::vector<double> attribute(int id, std::size_t width, bool normalized);

 private:
  std::unique_ptr<draco::Mesh> mesh_;
  std::size_t numbers_ = 0;
};

}  // namespace pitwall
