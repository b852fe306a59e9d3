#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "server/content/convex_hull.hpp"
#include "server/content/readers.hpp"

namespace pitwall {
namespace {

using Geometry = decltype(Shape::geometry);

std::vector<Vec3> read_points(const Field& list) {
  std::vector<Vec3> points;
  for (const Field& point : list.items()) points.push_back(point.vector());
  return points;
}

template <class T>
T value_or_refuse(Result<T> result, const Field& field) {
  if (!result) field.refuse_if(result.error());
  return *std::move(result);
}

Hull read_hull(const Field& field) {
  const std::vector<Vec3> points = read_points(field);
  Hull hull = value_or_refuse(convex_hull(points), field);
  if (hull.vertices.size() > Hull::max_vertices) {
    field.refuse(
        fmt::format("has {} corners; the most is {}", hull.vertices.size(), Hull::max_vertices));
  }
  if (const std::size_t repeats = points.size() - distinct_points(points).size(); repeats > 0) {
    field.warn(fmt::format("repeated points were dropped: {}", repeats));
  }
  return hull;
}

std::vector<Mesh::Triangle> read_triangles(const Field& list, std::size_t vertices) {
  std::vector<Mesh::Triangle> triangles;
  for (const Field& item : list.items()) {
    const std::vector<Field> corners = item.items();
    if (corners.size() != 3) item.refuse("must be three vertex numbers, [i, j, k]");
    const auto corner = [&](std::size_t i) {
      return corners[i].whole(0, static_cast<std::uint32_t>(vertices - 1));
    };
    triangles.push_back({corner(0), corner(1), corner(2)});
  }
  if (triangles.empty()) list.refuse("is empty");
  return triangles;
}

/// Whether the middle of some triangle lies well inside the hull.
bool has_hollows(const Hull& hull, std::span<const Vec3> corners) {
  double size = 0;
  for (const Vec3 vertex : hull.vertices) size = std::max(size, length(vertex - hull.vertices[0]));
  std::vector<std::pair<Vec3, Vec3>> planes;
  for (const auto& face : hull.faces) {
    const Vec3 first = hull.vertices[face[0]];
    planes.emplace_back(
        first, normalized(cross(hull.vertices[face[1]] - first, hull.vertices[face[2]] - first)));
  }
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Vec3 middle = (corners[i] + corners[i + 1] + corners[i + 2]) / 3;
    const auto is_well_behind = [&](const auto& plane) {
      return dot(middle - plane.first, plane.second) < -0.02 * size;
    };
    if (std::ranges::all_of(planes, is_well_behind)) return true;
  }
  return false;
}

Hull convex_proxy(const Field& field, std::span<const Vec3> vertices,
                  std::span<const Mesh::Triangle> triangles) {
  std::vector<Vec3> corners;
  for (const Mesh::Triangle& triangle : triangles) {
    for (const std::uint32_t corner : triangle) corners.push_back(vertices[corner]);
  }
  Hull hull = value_or_refuse(convex_hull(corners), field);
  if (const std::size_t count = hull.vertices.size(); count > Hull::max_vertices) {
    hull = value_or_refuse(simplified_hull(hull.vertices), field);
    field.warn(fmt::format("its hull was cut from {} corners to {}", count, hull.vertices.size()));
  }
  if (has_hollows(hull, corners)) {
    field.warn("it moves, so it collides as its convex hull; split it to keep its hollows");
  }
  return hull;
}

Geometry read_mesh(const Field& field, Motion motion) {
  if (field.is_text()) {
    field.refuse(
        "this version cannot read GLB or other mesh files; write the mesh inline, as "
        R"({"vertices": [[x, y, z], ...], "triangles": [[i, j, k], ...]})");
  }
  field.allow_keys({"vertices", "triangles"});
  const std::vector<Vec3> vertices = read_points(field["vertices"]);
  if (vertices.size() < 3) field["vertices"].refuse("needs at least 3 points");
  const std::vector<Mesh::Triangle> triangles = read_triangles(field["triangles"], vertices.size());
  if (motion == Motion::moving) return convex_proxy(field, vertices, triangles);

  Mesh mesh = value_or_refuse(Mesh::build(vertices, triangles), field);
  if (mesh.triangles().size() < triangles.size()) {
    field.warn(fmt::format("triangles with no area of their own were dropped: {}",
                           triangles.size() - mesh.triangles().size()));
  }
  return mesh;
}

Geometry read_geometry(const Field& shape, Motion motion) {
  constexpr std::array<std::string_view, 6> kinds{"box",     "sphere", "cylinder",
                                                  "capsule", "hull",   "mesh"};
  if (std::ranges::count_if(kinds, [&](std::string_view key) { return shape.has(key); }) != 1) {
    shape.refuse(fmt::format("needs exactly one of {}", fmt::join(kinds, ", ")));
  }
  if (const auto box = shape.find("box")) {
    const Vec3 size = box->vector();
    if (std::min({size.x, size.y, size.z}) <= 0) box->refuse("each size must be above 0");
    return Box{size};
  }
  if (const auto sphere = shape.find("sphere")) return Sphere{sphere->positive()};
  if (const auto cylinder = shape.find("cylinder")) {
    cylinder->allow_keys({"radius", "width"});
    return Cylinder{(*cylinder)["radius"].positive(), (*cylinder)["width"].positive()};
  }
  if (const auto capsule = shape.find("capsule")) {
    capsule->allow_keys({"radius", "length"});
    return Capsule{(*capsule)["radius"].positive(), (*capsule)["length"].not_negative()};
  }
  if (const auto hull = shape.find("hull")) return read_hull(*hull);
  return read_mesh(shape["mesh"], motion);
}

}  // namespace

Pose read_pose_keys(const Field& field) {
  Pose pose;
  field.read_into("position", pose.position, &Field::vector);
  field.read_into("rotation", pose.rotation, &Field::rotation);
  return pose;
}

Pose read_pose(const Field& field) {
  field.allow_keys({"position", "rotation"});
  return read_pose_keys(field);
}

Material read_material(const Field& field) {
  if (!field.is_object()) {
    const std::vector<std::string_view> names = material_names();
    return *find_material(names[field.one_of(names)]);
  }
  field.allow_keys({"friction", "restitution", "rolling_resistance", "density"});
  Material material;
  field.read_into("friction", material.friction, &Field::not_negative);
  field.read_into("restitution", material.restitution, &Field::not_negative);
  field.read_into("rolling_resistance", material.rolling_resistance, &Field::not_negative);
  field.read_into("density", material.density, &Field::positive);
  if (material.restitution > 1) field["restitution"].refuse("must be from 0 to 1");
  if (material.density < 25) {
    field["density"].warn("is lighter than foam; the unit is kg/m3, in which water is 1000");
  }
  return material;
}

std::vector<Shape> read_shapes(const Field& list, Motion motion) {
  std::vector<Shape> shapes;
  for (const Field& shape : list.items()) {
    shape.allow_keys(
        {"position", "rotation", "box", "sphere", "cylinder", "capsule", "hull", "mesh"});
    shapes.push_back({read_pose_keys(shape), read_geometry(shape, motion)});
  }
  return shapes;
}

}  // namespace pitwall
