#include "server/workshop/shape_faces.hpp"

#include <array>

namespace pitwall::cli {
namespace {

/// The faces of a shape in its own frame.
struct ShapeFaces {
  std::vector<Outline> operator()(const Box& box) const {
    const Vec3 half = box.size / 2;
    const std::array<Vec3, 3> axes{{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
    std::vector<Outline> faces;
    for (std::size_t i = 0; i < 6; ++i) {
      const Vec3 middle = i < 3 ? axes[i] : -axes[i % 3];
      const Vec3 u = axes[(i + 1) % 3];
      const Vec3 v = axes[(i + 2) % 3];
      faces.push_back({middle - u - v, middle + u - v, middle + u + v, middle - u + v});
    }
    return faces;
  }
  auto operator()(const Sphere& s) const { return (*this)(Box{Vec3{2, 2, 2} * s.radius}); }
  auto operator()(const Cylinder& c) const {
    return (*this)(Box{{c.width, 2 * c.radius, 2 * c.radius}});
  }
  auto operator()(const Capsule& c) const {
    return (*this)(Cylinder{c.radius, c.length + 2 * c.radius});
  }
  auto operator()(const Hull& hull) const { return indexed(hull.vertices, hull.faces); }
  auto operator()(const Mesh& mesh) const { return indexed(mesh.vertices(), mesh.triangles()); }

  template <class Faces>
  static std::vector<Outline> indexed(std::span<const Vec3> vertices, const Faces& corners) {
    std::vector<Outline> faces;
    for (const auto& face : corners) {
      Outline& outline = faces.emplace_back();
      for (const std::uint32_t corner : face) outline.push_back(vertices[corner]);
    }
    return faces;
  }
};

}  // namespace

std::vector<Outline> faces_of(const BodySpec& body, const Pose& pose) {
  std::vector<Outline> faces;
  for (const Shape& shape : body.shapes) {
    for (Outline& face : std::visit(ShapeFaces{}, shape.geometry)) {
      for (Vec3& corner : face) corner = pose * (shape.pose * corner);
      faces.push_back(std::move(face));
    }
  }
  return faces;
}

}  // namespace pitwall::cli
