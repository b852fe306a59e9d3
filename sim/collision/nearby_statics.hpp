#pragma once

#include <array>
#include <span>

#include "sim/collision/static_geometry.hpp"
#include "sim/math/lanes.hpp"

namespace pitwall {

/// The static geometry near one body, kept while the body stays inside the region searched. It
/// holds more than is near, always in the same order, so when it was filled changes no result.
class NearbyStatics {
 public:
  /// A triangle's own plane, then one across the edge that starts at each corner, facing in.
  /// They fill two cache lines: a server comes to each match with its cache cold.
  struct alignas(64) Planes {
    using Numbers [[gnu::vector_size(32), gnu::aligned(16)]] = double;
    Numbers x, y, z, offset;

    static void find(const std::array<Vec3, 3>& corners, Planes& planes);
    [[nodiscard]] Vec3 normal() const { return {x[0], y[0], z[0]}; }
    [[nodiscard]] Vec3 inward(std::size_t edge) const {
      return {x[edge + 1], y[edge + 1], z[edge + 1]};
    }
    [[nodiscard]] Triple<Four> rounded() const {
      return {__builtin_convertvector(x, Four), __builtin_convertvector(y, Four),
              __builtin_convertvector(z, Four)};
    }
    /// Their offsets in a frame whose origin is `point`.
    [[nodiscard]] Four offsets_from(Vec3 point) const {
      return __builtin_convertvector(offset - (x * point.x + y * point.y + z * point.z), Four);
    }
  };

  struct Triangle {
    std::uint32_t place = 0;
    std::uint32_t body = 0;
    std::uint32_t surface = 0;  ///< Shared by triangles that are joined through smooth creases.
  };

  /// So that a step need not allocate.
  void make_room(std::size_t triangles, std::size_t convexes);
  /// Makes sure that all static geometry in `needed` is held. `ahead` is where the body is going.
  void cover(const StaticGeometry& statics, const Bounds& needed, Vec3 ahead);

  /// Those whose boxes meet `region`. The list lasts until the next call.
  std::span<const Triangle> triangles_in(const Bounds& region);
  [[nodiscard]] const Planes& planes(Triangle triangle) const { return planes_[triangle.place]; }
  [[nodiscard]] const std::array<Vec3, 3>& corners(Triangle triangle) const {
    return corners_[triangle.place];
  }
  [[nodiscard]] const std::vector<std::uint32_t>& convexes() const { return convexes_; }

 private:
  struct Held {
    std::uint64_t key = 0;  ///< Its mesh, then its index there.
    Triangle triangle;
    Float3 lower{}, upper{};
  };
  /// Where a triangle of a rotated mesh is in that mesh's frame.
  struct InMesh {
    const StaticGeometry::FixedMesh* mesh = nullptr;  ///< Null if it is not rotated.
    Bounds bounds;
  };
  struct FourBoxes {
    Triple<Four> lower, upper;
    Triangle triangles[4];
  };

  Held fetch(const StaticGeometry::FixedMesh& fixed, std::uint32_t index, std::uint64_t key);
  void lay_out_boxes();

  Bounds region_;
  std::vector<Held> held_;  ///< By key.
  std::vector<Held> held_before_;
  std::vector<FourBoxes> boxes_;
  std::vector<Planes> planes_;
  std::vector<std::array<Vec3, 3>> corners_;
  std::vector<InMesh> in_mesh_;
  bool any_rotated_ = false;
  std::vector<std::uint32_t> free_places_;
  std::vector<Triangle> chosen_;
  std::vector<std::uint32_t> convexes_;
  std::vector<std::uint32_t> found_;
};

}  // namespace pitwall
