#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/sim/shape.hpp"
#include "sim/collision/physics_settings.hpp"
#include "sim/math/bounds.hpp"

namespace pitwall {

/// A convex shape, ready for queries, about a point inside it.
struct Convex {
  enum class Kind { sphere, capsule, cylinder, box, hull };

  struct Face {
    Vec3 normal;
    double offset = 0;
    std::vector<std::uint32_t> corners;
  };

  Kind kind = Kind::sphere;
  double radius = 0;
  double half_length = 0;  ///< Along X, of a cylinder or of a capsule's core.
  Vec3 half;               ///< Of a box about the origin that holds the shape.
  double reach = 0;        ///< The radius of a ball about the origin that holds the shape.
  std::vector<Vec3> vertices;
  std::vector<Face> faces;

  [[nodiscard]] bool has_corners() const { return kind == Kind::box || kind == Kind::hull; }
  /// What a test of it costs, beside one of a plain shape.
  [[nodiscard]] int weight() const {
    return 1 + static_cast<int>(vertices.size()) / physics.corners_per_shape;
  }
};

struct PosedConvex {
  Convex convex;
  Pose pose;
};

/// Refuses a shape with no volume, a hull that is not closed and convex, and a mesh.
Result<PosedConvex> bake_convex(const Shape& shape, double scale = 1);

MaybeError check_material(const Material& material);

}  // namespace pitwall
