#include "client/c/triangles.hpp"

#include "client/c/convert.hpp"

namespace pitwall::abi {
namespace {

constexpr int lathe_segments = 24;
constexpr int cap_rings = 6;

struct Corner {
  Vec3 position;
  Vec3 normal;
};

/// A point of the outline that is turned about X. `along` and `out` are its normal.
struct Ring {
  double x, radius, along, out;

  [[nodiscard]] Corner at(int segment) const {
    const double angle = 2 * pi * (segment % lathe_segments) / lathe_segments;
    const Vec3 spoke{0, cosine(angle), sine(angle)};
    return {Vec3{x, 0, 0} + spoke * radius, Vec3{along, 0, 0} + spoke * out};
  }
};

struct Tessellator {
  const Pose& pose;
  Listing<PitwallVertex>& vertices;

  void smooth(const Corner& a, const Corner& b, const Corner& c) const {
    for (const Corner& corner : {a, b, c}) {
      vertices.add({to_c(pose * corner.position), to_c(rotate(pose.rotation, corner.normal))});
    }
  }

  void flat(Vec3 a, Vec3 b, Vec3 c) const {
    const Vec3 normal = normalized(cross(b - a, c - a));
    smooth({a, normal}, {b, normal}, {c, normal});
  }

  void band(const Ring& from, const Ring& to) const {
    for (int i = 0; i < lathe_segments; ++i) {
      if (from.radius > 0) smooth(from.at(i), from.at(i + 1), to.at(i));
      if (to.radius > 0) smooth(to.at(i), from.at(i + 1), to.at(i + 1));
    }
  }

  void operator()(const Box& box) const {
    const std::array<Vec3, 3> half{
        {{box.size.x / 2, 0, 0}, {0, box.size.y / 2, 0}, {0, 0, box.size.z / 2}}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (const double side : {-1.0, 1.0}) {
        const Vec3 middle = half[axis] * side;
        const Vec3 u = half[(axis + 1) % 3] * side;
        const Vec3 v = half[(axis + 2) % 3];
        flat(middle - u - v, middle + u - v, middle + u + v);
        flat(middle - u - v, middle + u + v, middle - u + v);
      }
    }
  }

  void operator()(const Cylinder& cylinder) const {
    const double x = cylinder.width / 2;
    band({-x, 0, -1, 0}, {-x, cylinder.radius, -1, 0});
    band({-x, cylinder.radius, 0, 1}, {x, cylinder.radius, 0, 1});
    band({x, cylinder.radius, 1, 0}, {x, 0, 1, 0});
  }

  void operator()(const Capsule& capsule) const {
    const auto ring = [&](double side, int step) {
      const double angle = pi / 2 * step / cap_rings;
      const double out = step == cap_rings ? 0 : cosine(angle);
      return Ring{side * (capsule.length / 2 + capsule.radius * sine(angle)), capsule.radius * out,
                  side * sine(angle), out};
    };
    for (int step = 0; step < cap_rings; ++step) {
      band(ring(-1, step + 1), ring(-1, step));
      band(ring(1, step), ring(1, step + 1));
    }
    if (capsule.length > 0) band(ring(-1, 0), ring(1, 0));
  }

  void operator()(const Sphere& sphere) const { (*this)(Capsule{sphere.radius, 0}); }

  void operator()(const Hull& hull) const {
    for (const std::vector<std::uint32_t>& face : hull.faces) {
      for (std::size_t i = 2; i < face.size(); ++i) {
        flat(hull.vertices[face[0]], hull.vertices[face[i - 1]], hull.vertices[face[i]]);
      }
    }
  }

  void operator()(const Mesh& mesh) const {
    const std::span<const Vec3> points = mesh.vertices();
    for (const auto& [a, b, c] : mesh.triangles()) flat(points[a], points[b], points[c]);
  }
};

}  // namespace

void list_triangles(const Shape& shape, Listing<PitwallVertex>& vertices) {
  std::visit(Tessellator{shape.pose, vertices}, shape.geometry);
}

}  // namespace pitwall::abi
