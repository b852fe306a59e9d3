#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "pitwall/protocol/art.hpp"
#include "server/content/convex_hull.hpp"
#include "server/content/readers.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_hull_points = 50'000;

Hull read_hull(const Field& field, double scale) {
  std::vector<Vec3> points = read_points(field, max_hull_points);
  for (Vec3& point : points) point = point * scale;
  Result<Hull> found = convex_hull(points);
  if (!found) field.refuse_if(found.error());
  Hull hull = *std::move(found);
  if (hull.vertices.size() > Hull::max_vertices) {
    field.refuse(
        fmt::format("has {} corners; the most is {}", hull.vertices.size(), Hull::max_vertices));
  }
  if (const std::size_t repeats = points.size() - distinct_points(points).size(); repeats > 0) {
    field.warn(fmt::format("repeated points were dropped: {}", repeats));
  }
  return hull;
}

Geometry read_primitive(const Field& shape) {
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
  const Field capsule = shape["capsule"];
  capsule.allow_keys({"radius", "length"});
  return Capsule{capsule["radius"].positive(), capsule["length"].not_negative()};
}

/// `art` is given for the shapes of a look, and only for them.
std::vector<Geometry> read_geometry(const Field& shape, Motion motion, Art* art) {
  const bool drawn = art != nullptr;
  constexpr std::array<std::string_view, 6> kinds{"box",     "sphere", "cylinder",
                                                  "capsule", "hull",   "mesh"};
  if (std::ranges::count_if(kinds, [&](std::string_view key) { return shape.has(key); }) != 1) {
    shape.refuse(fmt::format("needs exactly one of {}", fmt::join(kinds, ", ")));
  }
  double scale = 1;
  shape.read_into("scale", scale, &Field::positive);
  const std::optional<Field> mesh = shape.find("mesh");
  if (const auto keeps = shape.find("art")) {
    if (!drawn || !mesh) keeps->refuse("only a mesh in a look has this");
    if (!keeps->flag()) art = nullptr;
  }
  if (mesh && drawn) {
    return read_drawn_mesh(*mesh, motion, read_pose_keys(shape), scale, art);
  }
  if (mesh) return read_mesh(*mesh, motion, scale);
  if (const auto hull = shape.find("hull")) return {read_hull(*hull, scale)};
  shape.forbid_keys({"scale"}, "only a mesh or a hull has this");
  return {read_primitive(shape)};
}

std::vector<Shape> read_shape_list(const Field& list, Motion motion, Art* art) {
  std::vector<Shape> shapes;
  for (const Field& shape : list.items()) {
    shape.allow_keys({"position", "rotation", "box", "sphere", "cylinder", "capsule", "hull",
                      "mesh", "scale", "art"});
    const Pose pose = read_pose_keys(shape);
    for (Geometry& geometry : read_geometry(shape, motion, art)) {
      shapes.push_back({pose, std::move(geometry)});
    }
  }
  return shapes;
}

}  // namespace

std::vector<Vec3> read_points(const Field& list, std::size_t most) {
  if (list.size() > most) {
    list.refuse(fmt::format("has {} points; the most is {}", list.size(), most));
  }
  return list.points();
}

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
  return read_shape_list(list, motion, nullptr);
}

void read_look(const Field& holder, Motion motion, std::vector<Shape>& bare,
               std::shared_ptr<const Art>& art) {
  const std::optional<Field> look = holder.find("look");
  if (!look) return;
  Art read;
  if (look->is_text()) {
    for (Geometry& mesh : read_drawn_mesh(*look, motion, {}, 1, &read))
      bare.push_back({{}, std::move(mesh)});
  } else {
    bare = read_shape_list(*look, motion, &read);
  }
  if (!read.surfaces.empty()) art = std::make_shared<const Art>(std::move(read));
}

}  // namespace pitwall
