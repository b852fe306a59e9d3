#include "server/content/readers.hpp"

namespace pitwall {
namespace {

std::vector<RoutePoint> read_route(const Field& list) {
  std::vector<RoutePoint> route;
  RoutePoint point{.width = 1,
                   .wall_height = 0.08,
                   .surface = *find_material("asphalt"),
                   .wall = *find_material("pe")};
  for (const Field& field : list.items()) {
    field.allow_keys({"position", "width", "bank_deg", "wall_height", "surface", "wall"});
    point.position = field["position"].vector();
    field.read_into("width", point.width, &Field::positive);
    if (const auto bank = field.find("bank_deg")) point.bank = radians(bank->number());
    field.read_into("wall_height", point.wall_height, &Field::not_negative);
    field.read_into("surface", point.surface, read_material);
    field.read_into("wall", point.wall, read_material);
    route.push_back(point);
  }
  return route;
}

}  // namespace

TrackSpec read_track(const Field& field) {
  expect_kind(field, ContentKind::track);
  field.allow_keys({"name", "closed", "road", "route", "bodies", "joints", "zones", "gravity"});
  TrackSpec track{.name = "track"};
  field.read_into("name", track.name, &Field::name);
  field.read_into("closed", track.closed, &Field::flag);
  field.read_into("road", track.road, &Field::flag);
  track.route = read_route(field["route"]);
  if (track.closed && track.route.size() > 3 &&
      length(track.route.back().position - track.route.front().position) < 1e-4) {
    track.route.pop_back();
    field["route"].warn(
        "its last point repeats the first and was dropped: a closed route joins up");
  }
  track.bodies = read_bodies(field);
  track.joints = read_joints(field);
  track.zones = read_zones(field);
  field.read_into("gravity", track.gravity, &Field::vector);
  if (!track.road && track.bodies.empty()) {
    field["road"].refuse("is false, but there are no bodies to drive on");
  }
  if (const auto measures = measure_track(track); !measures) field.refuse_if(measures.error());
  return track;
}

}  // namespace pitwall
