#include "sim/race/places.hpp"

#include <algorithm>
#include <optional>

#include "sim/race/facet_tree.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_places = 1000;
/// How far above or below the road a position may be, in road widths.
constexpr double place_reach = 0.5;

/// On the nearest road. Of two that are as near, the main route and then the earlier stretch wins.
std::optional<RoadPlace> nearest_place(const Route& route, const FacetTree& tree, Vec3 position,
                                       double widest) {
  std::optional<RoadPlace> nearest;
  double least = 1e300;
  const double reach = place_reach * widest;
  tree.for_each_near(Bounds{position, position}.grown(reach), [&](FacetTree::Facet facet) {
    const Route& way = route.way(facet.way);
    const Section road = way.abreast(facet.index, position);
    const double apart = length(position - road.centre);
    if (apart < least - 1e-6 && std::abs(road.aside(position)) <= road.width / 2 &&
        std::abs(road.above(position)) <= place_reach * road.width &&
        std::abs(road.ahead(position)) <= 0.05 * road.width) {
      least = apart;
      nearest = {facet.way, way.to_main(road.distance), road.aside(position)};
    }
    return true;
  });
  return nearest;
}

}  // namespace

Result<Places> Places::locate(const TrackSpec& track, const Route& route) {
  Places places;
  if (track.checkpoints.empty() && track.grid.empty() && track.respawns.empty()) return places;
  const FacetTree tree(route, 0);
  double widest = 0;
  for (std::size_t way = 0; way < route.ways(); ++way) {
    widest =
        std::max(widest, std::ranges::max(route.way(way).points(), {}, &RoutePoint::width).width);
  }
  const auto locate_all = [&](const std::string& key, std::span<const Vec3> positions,
                              std::vector<RoadPlace>& found) -> MaybeError {
    if (positions.size() > max_places)
      return Error{key, "has more than " + std::to_string(max_places)};
    for (const Vec3 position : positions) {
      const std::string field = key + "[" + std::to_string(found.size()) + "]";
      const std::optional<RoadPlace> place = nearest_place(route, tree, position, widest);
      if (!place) return Error{field, "is not on the road"};
      if (road_at(route, place->way, place->distance).gap) return Error{field, "is in a gap"};
      found.push_back(*place);
    }
    return std::nullopt;
  };
  if (auto error = locate_all("checkpoints", track.checkpoints, places.checkpoints)) return *error;
  if (auto error = locate_all("grid", track.grid, places.grid)) return *error;
  if (auto error = locate_all("respawns", track.respawns, places.respawns)) return *error;

  for (RoadPlace& slot : places.grid) {
    if (route.closed() && slot.distance > route.length() / 2) slot.distance -= route.length();
  }
  std::ranges::stable_sort(places.checkpoints, {}, &RoadPlace::distance);
  std::ranges::stable_sort(places.respawns, {}, &RoadPlace::distance);
  return places;
}

WayDistance way_at(const Route& route, std::uint32_t way, double distance) {
  if (route.closed()) distance -= route.length() * std::floor(distance / route.length());
  const Route& branch = route.way(way);
  if (distance <= branch.fork() || distance >= branch.join()) return {0, distance};
  return {way, branch.from_main(distance)};
}

Section road_at(const Route& route, std::uint32_t way, double distance) {
  const WayDistance at = way_at(route, way, distance);
  return route.way(at.way).at(at.distance);
}

}  // namespace pitwall
