#pragma once

#include <array>

#include "sim/collision/convex.hpp"
#include "sim/math/small_list.hpp"

namespace pitwall {

using Polygon = SmallList<Vec3, 48>;

/// The part of a solid that faces some way: a point, an edge or a convex face.
struct Feature {
  Polygon corners;
  Vec3 normal;  ///< Outward, if it is a face.
};

/// A convex shape or a triangle, placed in the frame of a query. A sphere or capsule is a core, a
/// point or a segment, with a `rounding` round it.
class Solid {
 public:
  Solid(const Convex& convex, const Frame& frame) : convex_(&convex), frame_(frame) {}
  explicit Solid(const std::array<Vec3, 3>& corners);

  [[nodiscard]] Vec3 centre() const { return frame_.origin; }
  [[nodiscard]] double rounding() const;
  [[nodiscard]] Bounds bounds() const;
  [[nodiscard]] int weight() const { return convex_ != nullptr ? convex_->weight() : 1; }
  [[nodiscard]] bool is_box() const {
    return convex_ != nullptr && convex_->kind == Convex::Kind::box;
  }
  [[nodiscard]] bool is_cylinder() const {
    return convex_ != nullptr && convex_->kind == Convex::Kind::cylinder;
  }
  [[nodiscard]] bool is_triangle() const { return convex_ == nullptr; }
  /// Of a triangle.
  [[nodiscard]] Vec3 corner(int index) const { return centre() + column(frame_.axes, index % 3); }
  [[nodiscard]] const Mat3& axes() const { return frame_.axes; }
  /// Of a box about its centre that holds it. A triangle has none.
  [[nodiscard]] Vec3 half() const { return convex_->half; }
  /// A copy that adds its support points to `count`, as do copies of that.
  [[nodiscard]] Solid counting(int& count) const {
    Solid solid = *this;
    solid.supports_ = &count;
    return solid;
  }
  /// Whether a search should settle for what it has.
  [[nodiscard]] bool is_spent() const {
    return supports_ != nullptr && *supports_ >= physics.max_supports;
  }
  [[nodiscard]] Solid moved(Vec3 by) const;

  /// The core's farthest point along `direction`.
  [[nodiscard]] Vec3 core_support(Vec3 direction) const;
  /// The farthest point along a unit `direction`.
  [[nodiscard]] Vec3 support(Vec3 direction) const {
    return core_support(direction) + direction * rounding();
  }
  /// How far it reaches along a unit `direction`.
  [[nodiscard]] double extent(Vec3 direction) const;
  [[nodiscard]] Feature feature(Vec3 direction) const;
  /// The normal of the flat face or straight side that is nearest to a unit `direction`.
  [[nodiscard]] Vec3 flat_normal(Vec3 direction) const;

 private:
  const Convex* convex_ = nullptr;
  int* supports_ = nullptr;
  /// A triangle keeps its corners, less its centre, in place of the axes.
  Frame frame_;
};

/// The work of a test of two solids, which asked for these support points and found this gap.
inline int test_work(const Solid& a, const Solid& b, int supports, double gap) {
  const int search = gap < -physics.seam_height ? physics.overlap_work : physics.gjk_work;
  return (physics.shape_test_work + (supports > 0 ? search : 0)) * (a.weight() + b.weight()) / 2;
}

}  // namespace pitwall
