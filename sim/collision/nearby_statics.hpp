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

  /// Four of the triangles that are held, in the order of their keys.
  struct FourBoxes {
    Triple<Four> lower, upper;
    Triangle triangles[4];
    std::uint64_t keys[4];  ///< Its mesh, then its index there.
  };

  /// The lists that one call works in. Bodies that take turns share them.
  class Scratch {
   public:
    Scratch();

   private:
    friend NearbyStatics;
    std::vector<FourBoxes> held_before_;
    std::vector<std::uint32_t> found_;
    std::vector<Triangle> chosen_;
  };

  /// So that a step need not allocate.
  void make_room(const StaticGeometry& statics);
  /// Makes sure that all static geometry in `needed` is held. `ahead` is where the body is going.
  void cover(const StaticGeometry& statics, const Bounds& needed, Vec3 ahead, Scratch& scratch);

  /// Those whose boxes meet `region`. The list lasts until `scratch` is used again.
  std::span<const Triangle> triangles_in(const Bounds& region, Scratch& scratch) const;
  [[nodiscard]] const Planes& planes(Triangle triangle) const {
    return places_[triangle.place].planes;
  }
  [[nodiscard]] const std::array<Vec3, 3>& corners(Triangle triangle) const {
    return places_[triangle.place].corners;
  }
  [[nodiscard]] const std::vector<std::uint32_t>& convexes() const { return convexes_; }

 private:
  struct Place {
    Planes planes;
    std::array<Vec3, 3> corners;
    const StaticGeometry::FixedMesh* rotated_mesh = nullptr;  ///< Null if its mesh is not rotated.
    Bounds in_rotated_mesh;
  };

  void hold(Triangle triangle, std::uint64_t key, Float3 lower, Float3 upper);
  void fetch(const StaticGeometry::FixedMesh& fixed, std::uint32_t index, std::uint64_t key);

  Bounds region_;
  std::size_t held_ = 0;
  std::vector<FourBoxes> boxes_;
  std::vector<Place> places_;
  std::vector<std::uint32_t> free_places_;
  bool any_rotated_ = false;
  std::vector<std::uint32_t> convexes_;
};

}  // namespace pitwall
