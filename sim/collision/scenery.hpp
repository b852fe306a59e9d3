#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/collision/convex.hpp"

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
  struct Triangle {
    std::array<Vec3, 3> corners;
    Vec3 normal;
    std::array<Vec3, 3> inward;  ///< Unit, across the edge that starts at each corner.
    Bounds bounds;
    std::uint32_t body = 0;
  };

  /// Makes sure that all scenery in `needed` is held. `ahead` is where the body is going.
  void cover(const Scenery& scenery, const Bounds& needed, Vec3 ahead);

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const std::vector<std::uint32_t>& convexes() const { return convexes_; }

 private:
  Bounds region_;
  std::vector<Triangle> triangles_;
  std::vector<std::uint32_t> convexes_;
  std::vector<std::uint32_t> found_;
};

}  // namespace pitwall
