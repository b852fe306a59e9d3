// A track as the tree's own simulation builds it, for drawing.
#include "sim/current_engine.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/race/junctions.hpp"
#include "sim/race/road.hpp"

namespace pitwall {
namespace {

std::vector<TrackGeometry::Section> drawn_sections(const Route& route, std::uint32_t way,
                                                   Junctions& junctions) {
  std::vector<TrackGeometry::Section> drawn;
  for (const Section& cut : route.way(way).sections()) {
    const auto facet = static_cast<std::uint32_t>(drawn.size());
    const auto is_open = [&](double side) {
      if (facet == route.way(way).facets() || cut.wall_height == 0) return false;
      const Result<std::vector<Interval>> wall = junctions.standing_wall({way, facet}, side);
      return wall && *wall != std::vector{Interval{}};
    };
    drawn.push_back({cut.centre, cut.right, cut.up, cut.width, cut.wall_height, cut.distance,
                     cut.point, cut.gap, is_open(-1), is_open(1)});
  }
  return drawn;
}

}  // namespace

Result<TrackGeometry> current_track_geometry(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<Route> route = Route::build(track);
  if (!route) return route.error();
  WorldSpec world;
  if (auto error = add_track(track, *route, world)) return *error;
  Junctions junctions(*route);
  TrackGeometry geometry{drawn_sections(*route, 0, junctions), std::move(world.bodies)};
  for (std::uint32_t way = 1; way < route->ways(); ++way) {
    geometry.branches.push_back(drawn_sections(*route, way, junctions));
  }
  geometry.marks = track_marks(track);
  return geometry;
}

}  // namespace pitwall
