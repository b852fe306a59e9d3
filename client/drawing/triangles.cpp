#include "client/drawing/triangles.hpp"

#include "client/drawing/vectors.hpp"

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
  const VertexSink& take;

  void smooth(const Corner& a, const Corner& b, const Corner& c) const {
    for (const Corner& corner : {a, b, c}) {
      take({to_c(pose * corner.position), to_c(rotate(pose.rotation, corner.normal))});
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

/// A vertex with no normal of its own takes its triangle's.
void cut_art(const ArtSurface& surface, const auto& take) {
  const auto triple = [](const auto& list, std::size_t at) {
    return Vec3{static_cast<double>(list[3 * at]), static_cast<double>(list[3 * at + 1]),
                static_cast<double>(list[3 * at + 2])};
  };
  for (std::size_t first = 0; first < surface.corners.size(); first += 3) {
    const auto corners = std::span(surface.corners).subspan(first, 3);
    const auto place = [&](std::size_t corner) {
      return triple(surface.positions, corners[corner]);
    };
    const Vec3 face = cross(place(1) - place(0), place(2) - place(0));
    for (const std::size_t at : corners) {
      const Vec3 own = surface.normals.empty() ? Vec3{} : triple(surface.normals, at);
      const Vec3 normal = own != Vec3{} ? own : length(face) > 0 ? face : Vec3{0, 1, 0};
      const auto uv = [&](std::size_t i) {
        return surface.uvs.empty() ? 0 : surface.uvs[2 * at + i];
      };
      const auto channel = [&](std::size_t i) {
        return surface.colours.empty()
                   ? 1
                   : static_cast<float>(surface.colours[4 * at + i]) / UINT16_MAX;
      };
      take(PitwallSurfaceVertex{to_c(triple(surface.positions, at)),
                                to_c(normalized(normal)),
                                uv(0),
                                uv(1),
                                {channel(0), channel(1), channel(2), channel(3)}});
    }
  }
}

}  // namespace

void cut_shapes(std::span<const Shape> shapes, const VertexSink& take) {
  for (const Shape& shape : shapes) std::visit(Tessellator{shape.pose, take}, shape.geometry);
}

void cut_look(const Piece& piece, const VertexSink& take) {
  cut_shapes(piece.facts.has_look != 0 ? piece.look : piece.colliders, take);
  if (piece.art == nullptr) return;
  for (const ArtSurface& surface : piece.art->surfaces) {
    cut_art(surface, [&](const PitwallSurfaceVertex& at) { take({at.position, at.normal}); });
  }
}

void cut_surface(const Piece& piece, std::size_t surface,
                 const std::function<void(const PitwallSurfaceVertex&)>& take) {
  if (const ArtSurface* source = piece.surfaces[surface].source) return cut_art(*source, take);
  cut_shapes(piece.look,
             [&](const PitwallVertex& at) { take({at.position, at.normal, 0, 0, {1, 1, 1, 1}}); });
}

}  // namespace pitwall::abi
