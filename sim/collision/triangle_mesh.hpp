#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/sim/shape.hpp"
#include "sim/math/bounds.hpp"

namespace pitwall {

/// Welded triangles under a tree of boxes.
class TriangleMesh {
 public:
  TriangleMesh(std::vector<Vec3> vertices, std::vector<Mesh::Triangle> triangles);
  static const TriangleMesh& of(const Mesh& mesh) { return *mesh.indexed_; }

  [[nodiscard]] const std::vector<Vec3>& vertices() const { return vertices_; }
  [[nodiscard]] const std::vector<Mesh::Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const Bounds& bounds() const { return nodes_[0].bounds; }
  [[nodiscard]] Bounds triangle_bounds(std::uint32_t triangle) const;
  [[nodiscard]] std::uint64_t content_hash() const { return content_hash_; }
  /// Triangles that are joined through smooth creases share a surface, numbered by its first.
  [[nodiscard]] std::uint32_t surface_of(std::uint32_t triangle) const {
    return surfaces_[triangle];
  }

  /// The triangles whose boxes meet `region`, in rising order: the tree's shape changes no result.
  void find(const Bounds& region, std::vector<std::uint32_t>& found) const;
  /// Calls `visit` with the same triangles, in no set order.
  template <class Visit>
  void for_each_in(const Bounds& region, Visit visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!node.bounds.overlaps(region)) {
        at = node.after;
        continue;
      }
      if (++at != node.after) continue;
      for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
        if (triangle_bounds(order_[i]).overlaps(region)) visit(order_[i]);
      }
    }
  }

 private:
  /// In depth-first order, over `order_[first, first + count)`.
  struct Node {
    Bounds bounds;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t after = 0;  ///< The first node that is not below this one.
  };

  void build_node(std::uint32_t first, std::uint32_t count, const std::vector<Vec3>& centres);

  std::vector<Vec3> vertices_;
  std::vector<Mesh::Triangle> triangles_;
  std::vector<std::uint32_t> order_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> surfaces_;
  std::uint64_t content_hash_ = 0;
};

}  // namespace pitwall
