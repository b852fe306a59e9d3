#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/collision/convex.hpp"

namespace pitwall {

/// All that never moves: the ground, and the shapes of fixed bodies.
struct StaticGeometry {
  struct Body {
    std::string name;
    Material material;
  };
  struct FixedMesh {
    Mesh mesh;
    Frame frame;
    std::uint32_t body = 0;
    std::uint32_t first_surface = 0;  ///< Added to its own numbers, so that each is unique.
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

}  // namespace pitwall
