#include <algorithm>

#include <fmt/core.h>

#include "server/content/convex_hull.hpp"
#include "server/content/decimate.hpp"
#include "server/content/gltf.hpp"
#include "server/content/readers.hpp"

namespace pitwall {
namespace {

/// Finding a hull takes far longer than sorting triangles.
constexpr std::size_t max_moving_triangles = 50'000;
constexpr std::size_t max_proxies = 256;
/// A mesh with no more triangles than this is cheap as it is.
constexpr std::size_t most_undecimated = 10'000;
/// Above these a mesh was more likely modelled in millimetres than meant.
constexpr double largest_likely_moving = 10;
constexpr double largest_likely_fixed = 2'000;

SubMesh read_inline_mesh(const Field& field, std::size_t max_triangles) {
  field.allow_keys({"vertices", "triangles"});
  const Field triangles = field["triangles"];
  if (triangles.size() > max_triangles) triangles.refuse(too_many_triangles(max_triangles));
  SubMesh mesh{.vertices = read_points(field["vertices"], 3 * max_triangles)};
  if (mesh.vertices.size() < 3) field["vertices"].refuse("needs at least 3 points");
  if (triangles.size() == 0) triangles.refuse("is empty");
  mesh.triangles = triangles.triangles(static_cast<std::uint32_t>(mesh.vertices.size() - 1));
  return mesh;
}

std::vector<SubMesh> read_sub_meshes(const Field& field, std::size_t most_triangles, double scale,
                                     const ArtRequest* art = nullptr) {
  std::size_t& spent = field.triangles_read();
  const std::size_t room = std::min(Mesh::max_triangles - spent, most_triangles);
  std::vector<SubMesh> pieces;
  if (field.is_text()) {
    const auto path = find_mesh_file(field.text(), field.source());
    auto read = path ? read_gltf(*path, room, art) : path.error();
    if (!read) field.refuse(read.error().message());
    pieces = *std::move(read);
  } else {
    pieces.push_back(read_inline_mesh(field, room));
  }
  for (SubMesh& piece : pieces) {
    spent += piece.triangles.size();
    for (Vec3& vertex : piece.vertices) vertex = vertex * scale;
  }
  return pieces;
}

void warn_of_units(const Field& field, std::span<const Vec3> vertices, Motion motion) {
  const double extent = extent_of(vertices);
  const double largest_likely =
      motion == Motion::fixed ? largest_likely_fixed : largest_likely_moving;
  if (extent > largest_likely) field.warn(wrong_units_advice(extent));
}

/// Whether the middle of some triangle lies well inside the hull.
bool has_hollows(const Hull& hull, const SubMesh& mesh) {
  const double depth = 0.03 * extent_of(hull.vertices);
  std::vector<std::pair<Vec3, Vec3>> planes;
  for (const auto& face : hull.faces) {
    const Vec3 first = hull.vertices[face[0]];
    planes.emplace_back(
        first, normalized(cross(hull.vertices[face[1]] - first, hull.vertices[face[2]] - first)));
  }
  return std::ranges::any_of(mesh.triangles, [&](const Mesh::Triangle& t) {
    const Vec3 middle = (mesh.vertices[t[0]] + mesh.vertices[t[1]] + mesh.vertices[t[2]]) / 3;
    return std::ranges::all_of(planes, [&](const auto& plane) {
      return dot(middle - plane.first, plane.second) < -depth;
    });
  });
}

Hull convex_proxy(const Field& field, const SubMesh& solid) {
  const std::string which = solid.name.empty() ? "" : fmt::format("\"{}\": ", solid.name);
  Result<Hull> hull = convex_hull(solid.vertices);
  if (hull && hull->vertices.size() > Hull::max_vertices) {
    field.warn(fmt::format("{}its hull was cut from {} corners to {}", which, hull->vertices.size(),
                           Hull::max_vertices));
    hull = simplified_hull(hull->vertices);
  }
  if (!hull) field.refuse(which + hull.error().cause);
  warn_of_units(field, hull->vertices, Motion::moving);
  if (has_hollows(*hull, solid)) {
    field.warn(which + "it moves, so it collides as its convex hull; split it to keep its hollows");
  }
  return *std::move(hull);
}

/// Decals, windows and stickers. If there is nothing else, they stay, and are refused.
void leave_out_flat_ones(const Field& field, std::vector<SubMesh>& solids) {
  const auto flat = std::ranges::stable_partition(
      solids, [](const SubMesh& solid) { return !is_flat(solid.vertices); });
  if (flat.empty() || flat.size() == solids.size()) return;
  const std::string others = flat.size() > 1 ? fmt::format(" and {} more", flat.size() - 1) : "";
  field.warn(fmt::format(
      R"("{}"{}: a flat sub-mesh has no hull, so it was left out; a "look" can show it)",
      flat.front().name, others));
  solids.erase(flat.begin(), flat.end());
}

std::vector<Geometry> convex_proxies(const Field& field, std::span<const SubMesh> pieces) {
  std::vector<SubMesh> solids = solids_of(pieces);
  leave_out_flat_ones(field, solids);
  if (solids.size() > max_proxies) {
    field.refuse(fmt::format("has {} sub-meshes; the most on something that moves is {}",
                             solids.size(), max_proxies));
  }
  std::vector<Hull> hulls;
  hulls.reserve(solids.size());
  for (const SubMesh& solid : solids) hulls.push_back(convex_proxy(field, solid));
  std::ranges::sort(hulls, [](const Hull& a, const Hull& b) {
    return std::ranges::lexicographical_compare(a.vertices, b.vertices, precedes);
  });
  return {hulls.begin(), hulls.end()};
}

Mesh triangle_mesh(const Field& field, std::span<const SubMesh> pieces) {
  const SubMesh whole = welded(pieces);
  Result<Mesh> mesh = Mesh::build(whole.vertices, whole.triangles);
  if (!mesh) field.refuse_if(mesh.error());
  if (const std::size_t dropped = whole.triangles.size() - mesh->triangles().size(); dropped > 0) {
    field.warn(fmt::format("triangles with no area of their own were dropped: {}", dropped));
  }
  return *std::move(mesh);
}

}  // namespace

std::string wrong_units_advice(double extent) {
  return fmt::format(
      R"(is {:.5g} m across; if it was modelled in millimetres, give its shape "scale": 0.001)",
      extent);
}

std::vector<Geometry> read_drawn_mesh(const Field& field, Motion motion, const Pose& pose,
                                      double scale, Art* art) {
  std::vector<ArtSurface> surfaces;
  const ArtRequest request{field, pose, scale, surfaces};
  const std::vector<SubMesh> pieces =
      read_sub_meshes(field, Mesh::max_triangles, scale, art != nullptr ? &request : nullptr);
  if (art == nullptr || surfaces.empty()) {
    const Mesh mesh = triangle_mesh(field, pieces);
    warn_of_units(field, mesh.vertices(), motion);
    return {mesh};
  }
  warn_of_units(field, welded(pieces).vertices, motion);
  std::ranges::move(surfaces, std::back_inserter(art->surfaces));
  return {};
}

std::vector<Geometry> read_mesh(const Field& field, Motion motion, double scale) {
  if (motion == Motion::moving)
    return convex_proxies(field, read_sub_meshes(field, max_moving_triangles, scale));
  const Mesh mesh = triangle_mesh(field, read_sub_meshes(field, Mesh::max_triangles, scale));
  warn_of_units(field, mesh.vertices(), motion);
  if (mesh.triangles().size() <= most_undecimated) return {mesh};
  const SubMesh fewer = decimated(mesh);
  return {triangle_mesh(field, {&fewer, 1})};
}

}  // namespace pitwall
