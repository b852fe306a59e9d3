#include <fmt/core.h>

#include "server/content/pieces/piece_json.hpp"
#include "server/content/readers.hpp"

namespace pitwall {
namespace {

/// The first point takes what it leaves out from `point`.
std::vector<RoutePoint> read_route(const Field& list, RoutePoint point) {
  std::vector<RoutePoint> route;
  for (const Field& field : list.items()) {
    field.allow_keys({"position", "width", "bank_deg", "wall_height", "surface", "wall", "up",
                      "forward", "gap"});
    point.position = field["position"].vector();
    field.read_into("width", point.width, &Field::positive);
    if (const auto bank = field.find("bank_deg")) point.bank = radians(bank->number());
    field.read_into("wall_height", point.wall_height, &Field::not_negative);
    field.read_into("surface", point.surface, read_material);
    field.read_into("wall", point.wall, read_material);
    point.up.reset();
    point.forward.reset();
    point.gap = false;
    field.read_into("up", point.up, &Field::vector);
    field.read_into("forward", point.forward, &Field::vector);
    field.read_into("gap", point.gap, &Field::flag);
    route.push_back(point);
  }
  return route;
}

BranchSpec read_branch(const Field& field, const std::vector<RoutePoint>& main) {
  field.allow_keys({"name", "from", "to", "route"});
  const auto last = static_cast<std::uint32_t>(main.size() - 1);
  BranchSpec branch{field["name"].name(), field["from"].whole(0, last), field["to"].whole(0, last)};
  branch.route = read_route(field["route"], main[branch.from]);
  return branch;
}

std::vector<Vec3> read_places(const Field& list) {
  std::vector<Vec3> places;
  for (const Field& place : list.items()) places.push_back(place.vector());
  return places;
}

/// A route that is one car wide, and that comes back beside its own start, runs in lanes.
void read_route_lanes(const Field& field, TrackSpec& track) {
  const std::optional<Field> given = field.find("lanes");
  const bool sets_places = !track.branches.empty() || !track.checkpoints.empty() ||
                           !track.grid.empty() || !track.respawns.empty();
  if (track.route.empty() || (!given && (sets_places || track.route.front().width > widest_lane))) {
    return;
  }
  const std::vector<LaneSpec> found = find_lanes(track);
  if (!given) {
    if (found.size() > 1 && found.size() <= max_lanes) track.lanes = found;
  } else if (const std::uint32_t count = given->whole(1, max_lanes); count == 1) {
    track.lanes.resize(1);
  } else if (found.empty() || found.size() == count) {
    track.lanes = found;
  } else {
    given->refuse(fmt::format(
        "is {}, but the route crosses its start line in {}; lanes must lie side by side "
        "there, level and about one road width apart",
        count, found.size()));
  }
}

void read_routed_course(const Field& field, TrackSpec& track) {
  field.read_into("road", track.road, &Field::flag);
  track.route = read_route(field["route"], {.width = 1,
                                            .wall_height = 0.08,
                                            .surface = *find_material("asphalt"),
                                            .wall = *find_material("pe")});
  if (track.closed && track.route.size() > 3 &&
      length(track.route.back().position - track.route.front().position) < 1e-4) {
    track.route.pop_back();
    field["route"].warn(
        "its last point repeats the first and was dropped: a closed route joins up");
  }
  for (const Field& branch : field.items_of("branches")) {
    if (!track.route.empty()) track.branches.push_back(read_branch(branch, track.route));
  }
  field.read_into("checkpoints", track.checkpoints, read_places);
  field.read_into("grid", track.grid, read_places);
  field.read_into("respawns", track.respawns, read_places);
  read_route_lanes(field, track);
}

}  // namespace

TrackSpec read_track(const Field& field) {
  expect_kind(field, ContentKind::track);
  field.allow_keys({"name", "closed", "road", "route", "bodies", "joints", "zones", "gravity",
                    "branches", "checkpoints", "grid", "respawns", "lanes", "pieces", "lane_width",
                    "wall_height", "surface", "wall"});
  TrackSpec track{.name = "track"};
  field.read_into("name", track.name, &Field::name);
  field.read_into("closed", track.closed, &Field::flag);
  PieceNames pieces;
  if (field.has("pieces")) {
    field.forbid_keys({"route", "road", "branches", "checkpoints", "grid", "respawns"},
                      R"(cannot be given beside "pieces")");
    pieces = read_pieces(field, track);
  } else {
    field.forbid_keys({"lane_width", "wall_height", "surface", "wall"},
                      R"(goes with "pieces"; a route's points have their own)");
    read_routed_course(field, track);
  }
  track.bodies = read_bodies(field);
  track.joints = read_joints(field);
  track.zones = read_zones(field);
  field.read_into("gravity", track.gravity, &Field::vector);
  if (!track.road && track.bodies.empty()) {
    field["road"].refuse("is false, but there are no bodies to drive on");
  }
  if (const auto measures = measure_track(track); !measures) {
    field.refuse_if(pieces.rename(measures.error()));
  }
  return track;
}

}  // namespace pitwall
