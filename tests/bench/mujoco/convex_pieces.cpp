#include "tests/bench/mujoco/convex_pieces.hpp"

#include <map>

namespace pitwall::bench {
namespace {

class SlabCutter {
 public:
  SlabCutter(const TriangleMesh& mesh, const SlabSizes& sizes)
      : mesh_(mesh), at_(mesh.vertices), sizes_(sizes), taken_(mesh.triangles.size()) {
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
      const auto [a, b, c] = mesh.triangles[triangle];
      beyond_[{b, a}] = {triangle, c};
      beyond_[{c, b}] = {triangle, a};
      beyond_[{a, c}] = {triangle, b};
    }
  }

  std::vector<std::vector<Vec3>> slabs() && {
    std::vector<std::vector<Vec3>> slabs;
    for (std::size_t triangle = 0; triangle < taken_.size(); ++triangle) {
      if (!taken_[triangle]) slabs.push_back(slab_of(grow_face(triangle)));
    }
    return slabs;
  }

 private:
  struct Neighbour {
    std::size_t triangle = 0;
    std::size_t apex = 0;
  };

  struct Face {
    std::vector<std::size_t> corners;
    Vec3 normal;

    [[nodiscard]] std::size_t corner(std::size_t i) const { return corners[i % corners.size()]; }
  };

  [[nodiscard]] const Neighbour* neighbour(const Face& face, std::size_t edge) const {
    const auto found = beyond_.find({face.corner(edge), face.corner(edge + 1)});
    return found == beyond_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] Vec3 outward(const Face& face, std::size_t edge) const {
    return normalized(cross(at_[face.corner(edge + 1)] - at_[face.corner(edge)], face.normal));
  }

  [[nodiscard]] double height(const Face& face, std::size_t vertex) const {
    return dot(at_[vertex] - at_[face.corners[0]], face.normal);
  }

  /// Whether the face stays flat and convex with this vertex in the middle of this edge.
  [[nodiscard]] bool fits(const Face& face, std::size_t edge, std::size_t vertex) const {
    const auto inside = [&](std::size_t other) {
      return dot(at_[vertex] - at_[face.corner(other)], outward(face, other)) < sizes_.flatness;
    };
    return std::abs(height(face, vertex)) < sizes_.flatness && inside(edge + 1) &&
           inside(edge + face.corners.size() - 1);
  }

  Face grow_face(std::size_t seed) {
    const auto [a, b, c] = mesh_.triangles[seed];
    Face face{{a, b, c}, normalized(cross(at_[b] - at_[a], at_[c] - at_[a]))};
    taken_[seed] = true;
    for (std::size_t edge = 0; edge < face.corners.size();) {
      const Neighbour* next = neighbour(face, edge);
      if (next == nullptr || taken_[next->triangle] || !fits(face, edge, next->apex)) {
        ++edge;
        continue;
      }
      taken_[next->triangle] = true;
      face.corners.insert(face.corners.begin() + static_cast<std::ptrdiff_t>(edge) + 1, next->apex);
    }
    return face;
  }

  [[nodiscard]] std::vector<Vec3> slab_of(const Face& face) const {
    std::vector<Vec3> points;
    const auto add = [&](Vec3 point) {
      points.insert(points.end(), {point, point - face.normal * sizes_.thickness});
    };
    for (std::size_t edge = 0; edge < face.corners.size(); ++edge) {
      add(at_[face.corner(edge)]);
      const Neighbour* next = neighbour(face, edge);
      if (sizes_.overlap == 0 || next == nullptr || height(face, next->apex) < sizes_.flatness) {
        continue;
      }
      const Vec3 onward = outward(face, edge) * sizes_.overlap;
      add(at_[face.corner(edge)] + onward);
      add(at_[face.corner(edge + 1)] + onward);
    }
    return points;
  }

  const TriangleMesh& mesh_;
  const std::vector<Vec3>& at_;
  SlabSizes sizes_;
  std::vector<bool> taken_;
  /// What lies to the right of an edge.
  std::map<std::pair<std::size_t, std::size_t>, Neighbour> beyond_;
};

}  // namespace

std::vector<std::vector<Vec3>> convex_slabs(const TriangleMesh& mesh, const SlabSizes& sizes) {
  return SlabCutter(mesh, sizes).slabs();
}

}  // namespace pitwall::bench
