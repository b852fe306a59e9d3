#include "sim/race/lanes.hpp"

#include <algorithm>

#include "sim/math/float_mode.hpp"
#include "sim/race/route.hpp"

namespace pitwall {
namespace {

/// In road widths: how far apart the middles of two neighbouring lanes are, and their heights.
constexpr double least_lane_pitch = 0.95;
constexpr double most_lane_pitch = 1.35;
constexpr double most_lane_step = 0.1;

struct LineCrossing {
  double aside = 0;
  LaneSpec lane;
};

/// Wherever the route crosses the plane of its start, level with it and in the same direction.
std::vector<LineCrossing> line_crossings(const Route& route) {
  const std::span<const Section> sections = route.sections();
  const Section& line = sections.front();
  std::vector<LineCrossing> crossings{{}};
  double point_distance = 0;
  for (std::size_t i = 1; i + 1 < route.facets(); ++i) {
    const Section& from = sections[i];
    if (from.point != sections[i - 1].point) point_distance = from.distance;
    const double before = line.ahead(from.centre);
    const double after = line.ahead(sections[i + 1].centre);
    if (before > 0 || after <= 0) continue;
    const double distance =
        from.distance + (sections[i + 1].distance - from.distance) * before / (before - after);
    const Section road = route.at(distance);
    if (dot(road.forward, line.forward) > 0.99 &&
        std::abs(line.above(road.centre)) <= most_lane_step * line.width) {
      crossings.push_back({line.aside(road.centre),
                           {0, static_cast<std::uint32_t>(from.point), distance - point_distance}});
    }
  }
  std::ranges::stable_sort(crossings, {}, &LineCrossing::aside);
  return crossings;
}

MaybeError check_lane(const TrackSpec& track, const LaneSpec& lane) {
  if (lane.route > track.lane_routes.size()) return Error{"route", "is not one of the track's"};
  const std::vector<RoutePoint>& points =
      lane.route == 0 ? track.route : track.lane_routes[lane.route - 1];
  if (lane.point >= points.size()) return Error{"point", "is not one of its route's"};
  const Vec3 step = points[(lane.point + 1) % points.size()].position - points[lane.point].position;
  if (!(lane.ahead >= 0 && lane.ahead <= 2 * length(step))) {
    return Error{"ahead", "is not between its point and the next"};
  }
  if (!track.closed && (lane.point > 0 || lane.ahead > 0)) {
    return Error{"", "must start where its route does, because the track is not closed"};
  }
  return std::nullopt;
}

}  // namespace

MaybeError check_lanes(const TrackSpec& track) {
  if (track.lanes.empty() && track.lane_routes.empty()) return std::nullopt;
  if (track.lanes.size() > max_lanes) {
    return Error{"lanes", "has more than " + std::to_string(max_lanes)};
  }
  if (track.lane_routes.size() >= track.lanes.size()) {
    return Error{"lane_routes", "must be fewer than the lanes"};
  }
  for (const auto& [key, is_set] :
       {std::pair("branches", !track.branches.empty()),
        std::pair("checkpoints", !track.checkpoints.empty()),
        std::pair("grid", !track.grid.empty()), std::pair("respawns", !track.respawns.empty())}) {
    if (is_set) return Error{key, "cannot be set on a track with lanes"};
  }
  for (const std::vector<RoutePoint>& route : track.lane_routes) {
    if (route.size() < (track.closed ? 3 : 2)) return Error{"lane_routes", "has too few points"};
  }
  if (track.lanes.front() != LaneSpec{}) return Error{"lanes[0]", "must be the route's start"};
  for (std::size_t i = 1; i < track.lanes.size(); ++i) {
    if (auto error = check_lane(track, track.lanes[i])) {
      return error->within("lanes[" + std::to_string(i) + "]");
    }
  }
  return std::nullopt;
}

std::vector<LaneSpec> find_lanes(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<Route> route = Route::build(track);
  if (!route) return {};
  if (!track.closed) return {{}};
  const std::vector<LineCrossing> crossings = line_crossings(*route);
  const auto are_apart = [&](const LineCrossing& a, const LineCrossing& b) {
    const double pitch = (b.aside - a.aside) / track.route.front().width;
    return pitch < least_lane_pitch || pitch > most_lane_pitch;
  };
  const auto own = std::ranges::find(crossings, LaneSpec{}, &LineCrossing::lane);
  auto lane = own;
  while (lane != crossings.begin() && !are_apart(lane[-1], *lane)) --lane;
  std::vector<LaneSpec> lanes{{}};
  do {
    if (lane != own) lanes.push_back(lane->lane);
    ++lane;
  } while (lane != crossings.end() && !are_apart(lane[-1], *lane));
  return lanes;
}

}  // namespace pitwall
