#include "server/workshop/paint.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "server/workshop/shape_faces.hpp"
#include "sim/collision/triangle_mesh.hpp"
#include "sim/engine.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/warnings.hpp"
#include "sim/race/facet_tree.hpp"

namespace pitwall::cli {
namespace {

/// Anything thinner is within what decimation may move, and anything thicker was meant as a step.
constexpr double thinnest_paint = 0.00015;
constexpr double thickest_paint = 0.0031;
/// How far to each side of an edge the surface is looked at.
constexpr double paint_probe = 0.002;
/// How far a modelled road may be from its route.
constexpr double route_slack = 0.03;
/// Of 1 degree. The foot of a ramp is steeper.
constexpr double parallel_cosine = 0.99985;

/// Every face of a track's fixed bodies, its road's included, in the world's frame.
class FixedFaces {
 public:
  explicit FixedFaces(std::span<const BodySpec> bodies) {
    std::vector<Vec3> vertices;
    std::vector<Mesh::Triangle> triangles;
    for (const BodySpec& body : bodies) {
      if (!body.fixed) continue;
      for (const Outline& face : faces_of(body, body.pose)) {
        for (std::size_t i = 2; i < face.size(); ++i) {
          if (length(cross(face[i - 1] - face[0], face[i] - face[0])) < 1e-10) continue;
          const auto first = static_cast<std::uint32_t>(vertices.size());
          vertices.insert(vertices.end(), {face[0], face[i - 1], face[i]});
          triangles.push_back({first, first + 1, first + 2});
        }
      }
    }
    if (!triangles.empty()) mesh_.emplace(std::move(vertices), std::move(triangles));
  }

  /// How far below `place` the top surface is, if one is near, no higher than `ceiling` above it,
  /// and square to `up`.
  [[nodiscard]] std::optional<double> depth_at(Vec3 place, Vec3 up, double ceiling) const {
    Bounds line;
    line.add(place + up * ceiling);
    line.add(place - up * thickest_paint);
    std::optional<double> least;
    bool is_parallel = false;
    if (!mesh_) return std::nullopt;
    mesh_->for_each_in(line.grown(1e-6), [&](std::uint32_t index) {
      const std::span corners = std::span(mesh_->vertices()).subspan(std::size_t{3} * index, 3);
      const Vec3 normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
      const double facing = dot(normal, up);
      if (std::abs(facing) < 0.1) return;
      const double depth = dot(place - corners[0], normal) / facing;
      if (depth < -ceiling || depth > thickest_paint || (least && depth >= *least)) return;
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 edge = corners[(i + 1) % 3] - corners[i];
        if (dot(cross(edge, place - up * depth - corners[i]), normal) < -1e-12) return;
      }
      least = depth;
      is_parallel = std::abs(facing) > parallel_cosine;
    });
    return is_parallel ? least : std::nullopt;
  }

 private:
  std::optional<TriangleMesh> mesh_;
};

class PaintFinder {
 public:
  explicit PaintFinder(const TrackSpec& track)
      : route_(*Route::build(track)),
        facets_(route_, 0),
        faces_(find_engine(current_physics_version)->track_geometry(track)->bodies) {}

  struct Edge {
    double height;
    std::string route_point;
  };

  /// An edge on the road, from which the face drops to a surface that goes on beneath it.
  [[nodiscard]] std::optional<Edge> find_edge(const Outline& face) const {
    Vec3 normal;
    for (std::size_t i = 2; i < face.size(); ++i) {
      normal += cross(face[i - 1] - face[0], face[i] - face[0]);
    }
    normal = normalized(normal, {});
    for (std::size_t i = 0; i < face.size(); ++i) {
      const Vec3 next = face[(i + 1) % face.size()];
      const Vec3 middle = (face[i] + next) / 2;
      const Vec3 outward = normalized(cross(next - face[i], normal), {}) * paint_probe;
      const auto road = road_under(middle + outward, normal);
      if (!road) continue;
      const Vec3 up = dot(normal, road->second.up) > 0 ? normal : -normal;
      const std::optional<double> beside = faces_.depth_at(middle + outward, up, thickest_paint);
      if (!beside || *beside < thinnest_paint) continue;
      const std::optional<double> beneath = faces_.depth_at(middle - outward, up, -*beside / 2);
      if (beneath && std::abs(*beneath - *beside) < thinnest_paint) {
        return Edge{*beside, route_.way(road->first).field(road->second.point)};
      }
    }
    return std::nullopt;
  }

 private:
  /// The way and the cut, if a surface there with this normal would be driven on.
  [[nodiscard]] std::optional<std::pair<std::size_t, Section>> road_under(Vec3 place,
                                                                          Vec3 normal) const {
    Bounds point;
    point.add(place);
    std::optional<std::pair<std::size_t, Section>> found;
    facets_.for_each_near(point.grown(route_slack), [&](FacetTree::Facet facet) {
      const Section cut = route_.way(facet.way).abreast(facet.index, place);
      if (std::abs(cut.ahead(place)) < paint_probe / 2 &&
          std::abs(cut.above(place)) < route_slack &&
          std::abs(cut.aside(place)) < cut.width / 2 - paint_probe &&
          std::abs(dot(cut.up, normal)) > 0.9) {
        found = {facet.way, cut};
      }
      return !found;
    });
    return found;
  }

  Route route_;
  FacetTree facets_;
  FixedFaces faces_;
};

}  // namespace

std::vector<Error> paint_warnings(const TrackSpec& track) {
  if (track.bodies.empty()) return {};
  const PaintFinder finder(track);
  std::vector<Error> warnings;
  for (const BodySpec& body : track.bodies) {
    if (!body.fixed) continue;
    for (const Outline& face : faces_of(body, body.pose)) {
      const std::optional<PaintFinder::Edge> edge = finder.find_edge(face);
      if (!edge) continue;
      warnings.push_back(
          {fmt::format("{} after {}", item_path("bodies", body.name), edge->route_point),
           fmt::format(R"(has an edge {:.1f} mm above the road, which can flip a car; if it is )"
                       R"(paint, move it from "shapes" to a "look", which never collides)",
                       1000 * edge->height)});
    }
  }
  return one_for_each_cause(warnings);
}

}  // namespace pitwall::cli
