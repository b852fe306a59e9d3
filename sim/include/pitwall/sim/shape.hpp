#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "pitwall/sim/geometry.hpp"
#include "pitwall/sim/result.hpp"

namespace pitwall {

struct Material {
  double friction = 0.5;
  double restitution = 0.2;
  double rolling_resistance = 1;  ///< A factor on the pinned rolling constant.
  double density = 1000;          ///< kg/m3
  bool operator==(const Material&) const = default;
};

std::optional<Material> find_material(std::string_view name);
std::vector<std::string_view> material_names();

struct Box {
  Vec3 size;  ///< Full edge lengths.
};

struct Sphere {
  double radius = 0;
};

/// Along X.
struct Cylinder {
  double radius = 0;
  double width = 0;
};

/// Along X; `length` is between the centres of the caps.
struct Capsule {
  double radius = 0;
  double length = 0;
};

/// A closed convex polyhedron. Each face lists its corners anticlockwise as seen from outside, and
/// coplanar triangles are one face.
struct Hull {
  static constexpr std::size_t max_vertices = 256;
  std::vector<Vec3> vertices;
  std::vector<std::vector<std::uint32_t>> faces;
};

class TriangleMesh;

/// Two-sided triangles, for fixed bodies only. Copies share one immutable search tree.
class Mesh {
 public:
  using Triangle = std::array<std::uint32_t, 3>;
  static constexpr std::size_t max_triangles = 500'000;

  /// Welds equal vertices and drops triangles that have no area. Building again from `vertices()`
  /// and `triangles()` gives the same mesh, in every later release too: stored races rely on it.
  static Result<Mesh> build(std::span<const Vec3> vertices, std::span<const Triangle> triangles);

  [[nodiscard]] std::span<const Vec3> vertices() const;
  [[nodiscard]] std::span<const Triangle> triangles() const;

 private:
  friend class TriangleMesh;

  explicit Mesh(std::shared_ptr<const TriangleMesh> indexed) : indexed_(std::move(indexed)) {}
  std::shared_ptr<const TriangleMesh> indexed_;
};

struct Shape {
  Pose pose;
  std::variant<Box, Sphere, Cylinder, Capsule, Hull, Mesh> geometry;
};

/// The coloured and textured part of a look. `pitwall/protocol/art.hpp` defines it, so that the
/// simulation can carry it but cannot read it.
struct Art;

}  // namespace pitwall
