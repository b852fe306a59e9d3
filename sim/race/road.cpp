#include "sim/race/road.hpp"

#include <algorithm>

#include "sim/math/float_mode.hpp"
#include "sim/race/junctions.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/race/zones.hpp"

namespace pitwall {
namespace {

/// Triangles sorted by material. Their corners repeat; building the mesh welds them.
class Paving {
 public:
  void add(const Material& material, Vec3 a, Vec3 b, Vec3 c) {
    if (a == b || b == c || c == a) return;
    auto patch = std::ranges::find(patches_, material, &Patch::material);
    if (patch == patches_.end()) patch = patches_.insert(patch, Patch{material});
    const auto first = static_cast<std::uint32_t>(patch->corners.size());
    patch->corners.insert(patch->corners.end(), {a, b, c});
    patch->triangles.push_back({first, first + 1, first + 2});
    ++triangles_;
  }

  [[nodiscard]] std::size_t triangles() const { return triangles_; }

  MaybeError add_bodies(const std::string& name, std::vector<BodySpec>& bodies) const {
    for (std::size_t i = 0; i < patches_.size(); ++i) {
      Result<Mesh> mesh = Mesh::build(patches_[i].corners, patches_[i].triangles);
      if (!mesh) return mesh.error().within("route");
      bodies.push_back({.name = i == 0 ? name : name + "-" + std::to_string(i + 1),
                        .shapes = {Shape{{}, *std::move(mesh)}},
                        .material = patches_[i].material,
                        .fixed = true});
    }
    return std::nullopt;
  }

 private:
  struct Patch {
    Material material;
    std::vector<Vec3> corners;
    std::vector<Mesh::Triangle> triangles;
  };
  std::vector<Patch> patches_;
  std::size_t triangles_ = 0;
};

/// Where a road twists, its two edges climb at different slopes, and a facet that spans both has
/// that difference as a crease on its diagonal however short it is. Only narrower facets help.
std::uint32_t strips_between(const Section& from, const Section& to) {
  const auto climb = [&](double side) {
    return dot(normalized(to.across(side) - from.across(side)), normalized(from.up + to.up));
  };
  const double twist = std::abs(climb(1) - climb(-1));
  const double creases = facets_for_turn(
      twist, twist * length(to.centre - from.centre) / (4 * race_constant("ROAD_FACET_SAG")));
  return std::min(static_cast<std::uint32_t>(creases) + 1, race_count("ROAD_MAX_STRIPS"));
}

/// Each section takes the finer of its two facets' counts, so that they share every vertex.
std::vector<std::uint32_t> strips_by_section(const Route& route) {
  const std::span<const Section> sections = route.sections();
  std::vector<std::uint32_t> strips(sections.size(), 1);
  for (std::size_t i = 1; i < sections.size(); ++i) {
    strips[i] = strips_between(sections[i - 1], sections[i]);
    strips[i - 1] = std::max(strips[i - 1], strips[i]);
  }
  if (route.closed()) strips.front() = strips.back() = std::max(strips.front(), strips.back());
  return strips;
}

void pave_road(const Section& from, std::uint32_t from_strips, const Section& to,
               std::uint32_t to_strips, const Material& material, Paving& road) {
  const auto behind = [&](std::uint32_t i) { return from.across(2.0 * i / from_strips - 1); };
  const auto ahead = [&](std::uint32_t i) { return to.across(2.0 * i / to_strips - 1); };
  for (std::uint32_t i = 0, j = 0; i < from_strips || j < to_strips;) {
    if ((2 * i + 1) * to_strips <= (2 * j + 1) * from_strips) {
      road.add(material, behind(i), behind(i + 1), ahead(j));
      ++i;
    } else {
      road.add(material, behind(i), ahead(j + 1), ahead(j));
      ++j;
    }
  }
}

void pave_wall(const Section& from, const Section& to, double side, Interval part,
               const Material& material, Paving& walls) {
  // The ends are the sections' own corners, bit for bit, so that neighbours weld.
  const auto corner = [&](double share, double height) {
    const Vec3 start = from.across(side) + from.up * (height * from.wall_height);
    const Vec3 end = to.across(side) + to.up * (height * to.wall_height);
    return share == 1 ? end : start + (end - start) * share;
  };
  walls.add(material, corner(part.from, 0), corner(part.to, 0), corner(part.to, 1));
  walls.add(material, corner(part.from, 0), corner(part.to, 1), corner(part.from, 1));
}

}  // namespace

MaybeError add_track(const TrackSpec& track, const Route& route, WorldSpec& world) {
  world.bodies.insert(world.bodies.end(), track.bodies.begin(), track.bodies.end());
  world.joints.insert(world.joints.end(), track.joints.begin(), track.joints.end());
  if (auto error = place_zones(track.zones, &route, world)) return error;
  if (track.gravity) world.config.gravity = *track.gravity;
  if (!track.road) return std::nullopt;

  Junctions junctions(route);
  Paving road;
  Paving walls;
  for (std::uint32_t way = 0; way < route.ways(); ++way) {
    const std::span<const Section> sections = route.way(way).sections();
    const std::vector<std::uint32_t> strips = strips_by_section(route.way(way));
    for (std::uint32_t i = 0; i + 1 < sections.size(); ++i) {
      if (sections[i].gap) continue;
      const RoutePoint& point = route.way(way).points()[sections[i].point];
      pave_road(sections[i], strips[i], sections[i + 1], strips[i + 1], point.surface, road);
      for (const double side : {-1.0, 1.0}) {
        const Result<std::vector<Interval>> standing = junctions.standing_wall({way, i}, side);
        if (!standing) return standing.error();
        for (const Interval part : *standing) {
          pave_wall(sections[i], sections[i + 1], side, part, point.wall, walls);
        }
      }
      if (road.triangles() + walls.triangles() > Mesh::max_triangles) {
        return Error{"route",
                     "needs more than " + std::to_string(Mesh::max_triangles) + " triangles"};
      }
    }
  }
  if (auto error = road.add_bodies("track:road", world.bodies)) return error;
  return walls.add_bodies("track:wall", world.bodies);
}

Result<TrackSpec> with_road_paved(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<Route> route = Route::build(track);
  if (!route) return route.error();
  WorldSpec world;
  if (auto error = add_track(track, *route, world)) return *error;
  TrackSpec done = track;
  done.road = false;
  done.bodies = std::move(world.bodies);
  return done;
}

}  // namespace pitwall
