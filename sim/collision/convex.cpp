#include "sim/collision/convex.hpp"

#include "sim/math/checks.hpp"

namespace pitwall {
namespace {

constexpr double least_size = 1e-5;
constexpr double greatest_size = 1e4;

MaybeError check_size(std::string_view field, double size) {
  return check_range(field, size, least_size, greatest_size);
}

Result<Convex> bake(const Box& box, double scale) {
  for (int axis = 0; axis < 3; ++axis) {
    if (auto error = check_size("box", component(box.size, axis))) return *error;
  }
  const Vec3 half = box.size * (scale / 2);
  return Convex{.kind = Convex::Kind::box, .half = half, .reach = length(half)};
}

Result<Convex> bake(const Sphere& sphere, double scale) {
  if (auto error = check_size("sphere", sphere.radius)) return *error;
  const double r = sphere.radius * scale;
  return Convex{Convex::Kind::sphere, r, 0, {r, r, r}, r};
}

Result<Convex> bake(const Cylinder& cylinder, double scale) {
  if (auto error = check_size("cylinder.radius", cylinder.radius)) return *error;
  if (auto error = check_size("cylinder.width", cylinder.width)) return *error;
  const double r = cylinder.radius * scale;
  const double h = cylinder.width * scale / 2;
  return Convex{Convex::Kind::cylinder, r, h, {h, r, r}, length({h, r, 0})};
}

Result<Convex> bake(const Capsule& capsule, double scale) {
  if (auto error = check_size("capsule.radius", capsule.radius)) return *error;
  if (auto error = check_range("capsule.length", capsule.length, 0, greatest_size)) return *error;
  const double r = capsule.radius * scale;
  const double h = capsule.length * scale / 2;
  return Convex{Convex::Kind::capsule, r, h, {h + r, r, r}, h + r};
}

Result<Convex> bake(const Mesh& /*mesh*/, double /*scale*/) {
  return Error{"mesh", "only a fixed body collides as triangles; give one that moves a hull"};
}

Vec3 mean_vertex(const Hull& hull) {
  Vec3 sum;
  for (const Vec3 vertex : hull.vertices) sum += vertex;
  return sum / static_cast<double>(hull.vertices.size());
}

MaybeError check_indices(const Hull& hull) {
  if (hull.vertices.size() < 4 || hull.vertices.size() > Hull::max_vertices) {
    return Error{"hull", "needs 4 to " + std::to_string(Hull::max_vertices) + " corners, not " +
                             std::to_string(hull.vertices.size())};
  }
  for (const Vec3 vertex : hull.vertices) {
    if (auto error = check_vector("hull", vertex, greatest_size)) return error;
  }
  if (hull.faces.size() < 4 || hull.faces.size() > 2 * Hull::max_vertices) {
    return Error{"hull", "is flat, or has more faces than its corners allow"};
  }
  for (const auto& face : hull.faces) {
    const auto missing = [&](std::uint32_t corner) { return corner >= hull.vertices.size(); };
    if (face.size() < 3 || face.size() > hull.vertices.size() ||
        std::ranges::any_of(face, missing)) {
      return Error{"hull", "each face needs three or more of the hull's corners"};
    }
  }
  return std::nullopt;
}

Result<Convex> bake(const Hull& hull, double scale) {
  if (auto error = check_indices(hull)) return *error;
  Convex convex{Convex::Kind::hull};
  const Vec3 centre = mean_vertex(hull);
  for (const Vec3 vertex : hull.vertices) {
    convex.vertices.push_back((vertex - centre) * scale);
    convex.half = highest(convex.half, absolute(convex.vertices.back()));
    convex.reach = std::max(convex.reach, length(convex.vertices.back()));
  }
  Vec3 opening;
  for (const auto& corners : hull.faces) {
    const Vec3 first = convex.vertices[corners[0]];
    Vec3 area;
    for (std::size_t i = 2; i < corners.size(); ++i) {
      area += cross(convex.vertices[corners[i - 1]] - first, convex.vertices[corners[i]] - first);
    }
    opening += area;
    if (length(area) < 1e-12 * squared(convex.reach)) continue;
    const Vec3 normal = normalized(area);
    const double offset = dot(normal, first);
    if (offset < least_size * scale / 8) return Error{"hull", "is flat, or inside out"};
    for (const Vec3 vertex : convex.vertices) {
      if (dot(normal, vertex) > offset + 1e-3 * convex.reach) return Error{"hull", "is not convex"};
    }
    convex.faces.push_back({normal, offset, corners});
  }
  if (convex.faces.size() < 4) return Error{"hull", "is flat"};
  if (length(opening) > 1e-6 * squared(convex.reach)) return Error{"hull", "is not closed"};
  return convex;
}

}  // namespace

Result<PosedConvex> bake_convex(const Shape& shape, double scale) {
  if (auto error = check_pose(shape.pose)) return *error;
  auto convex = std::visit([&](const auto& kind) { return bake(kind, scale); }, shape.geometry);
  if (!convex) return convex.error();
  Pose pose = normalized(shape.pose);
  if (const Hull* hull = std::get_if<Hull>(&shape.geometry)) {
    pose.position = pose * mean_vertex(*hull);
  }
  return PosedConvex{std::move(*convex), {pose.position * scale, pose.rotation}};
}

MaybeError check_material(const Material& material) {
  return within("material",
                first_error({check_range("friction", material.friction, 0, 100),
                             check_range("restitution", material.restitution, 0, 1),
                             check_range("rolling_resistance", material.rolling_resistance, 0, 100),
                             check_range("density", material.density, 1e-3, 1e6)}));
}

}  // namespace pitwall
