#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/collision/convex.hpp"
#include "sim/math/lanes.hpp"

namespace pitwall {

/// All that never moves: the ground, and the shapes of fixed bodies.
struct Scenery {
  struct Body {
    std::string name;
    Material material;
  };
  struct FixedMesh {
    Mesh mesh;
    Frame frame;
    std::uint32_t body = 0;
  };
  struct FixedConvex {
    Convex convex;
    Frame frame;
    Bounds bounds;
    std::uint32_t body = 0;
  };

  std::vector<Body> bodies;
  std::optional<std::uint32_t> ground;  ///< The body that is the plane y = 0.
  std::vector<FixedMesh> meshes;
  std::vector<FixedConvex> convexes;
};

/// The scenery near one body, kept while the body stays inside the region searched. It holds more
/// than is near, always in the same order, so when it was filled changes no result.
class NearbyScenery {
 public:
  /// With four planes: its own, then one across the edge that starts at each corner, facing in.
  struct Triangle {
    using Planes [[gnu::vector_size(32), gnu::aligned(16)]] = double;
    Planes x, y, z, offset;
    Triple<Four> rounded;
    std::array<Vec3, 3> corners;
    std::uint32_t body = 0;

    [[nodiscard]] Vec3 normal() const { return {x[0], y[0], z[0]}; }
    [[nodiscard]] Vec3 inward(std::size_t edge) const {
      return {x[edge + 1], y[edge + 1], z[edge + 1]};
    }
    /// The planes' offsets in a frame whose origin is `point`.
    [[nodiscard]] Four offsets_from(Vec3 point) const {
      return __builtin_convertvector(offset - (x * point.x + y * point.y + z * point.z), Four);
    }
    void find_planes();
  };

  /// Makes sure that all scenery in `needed` is held. `ahead` is where the body is going.
  void cover(const Scenery& scenery, const Bounds& needed, Vec3 ahead);

  /// Visits those whose boxes meet `region`.
  template <class Visit>
  void each_triangle(const Bounds& region, Visit visit) {
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
      if (!boxes_[i].bounds.overlaps(region)) continue;
      if (!std::exchange(boxes_[i].has_planes, true)) triangles_[i].find_planes();
      visit(triangles_[i]);
    }
  }
  [[nodiscard]] const std::vector<std::uint32_t>& convexes() const { return convexes_; }

 private:
  struct Box {
    Bounds bounds;
    bool has_planes = false;
  };

  Bounds region_;
  std::vector<Box> boxes_;
  std::vector<Triangle> triangles_;  ///< One for each box, then spare room.
  std::vector<std::uint32_t> convexes_;
  std::vector<std::uint32_t> found_;
};

}  // namespace pitwall
