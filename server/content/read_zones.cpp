#include <nlohmann/json.hpp>

#include "server/content/readers.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t most_whole = 1'000'000;

/// A vector, or a number that means so much forward.
Vec3 read_directed(const Field& field) {
  return field.json().is_number() ? Vec3{0, 0, 0 - field.number()} : field.vector();
}

RouteStretch read_stretch(const Field& field) {
  field.allow_keys({"branch", "from_point", "from", "to_point", "to", "left", "right", "height"});
  const auto read_point = [](const Field& point) { return point.whole(0, most_whole); };
  RouteStretch stretch;
  field.read_into("branch", stretch.branch, &Field::name);
  field.read_into("from_point", stretch.from.point, read_point);
  field.read_into("from", stretch.from.distance, &Field::number);
  if (field.has("to_point") || field.has("to")) {
    RouteMark to{stretch.from.point};
    field.read_into("to_point", to.point, read_point);
    field.read_into("to", to.distance, &Field::number);
    stretch.to = to;
  }
  field.read_into("left", stretch.left, &Field::number);
  field.read_into("right", stretch.right, &Field::number);
  field.read_into("height", stretch.height, &Field::positive);
  return stretch;
}

decltype(ZoneSpec::place) read_zone_place(const Field& field) {
  if (field.has("box") == field.has("stretch")) {
    field.refuse(R"(needs either a "box" or a "stretch" of the route)");
  }
  if (field.has("box")) return ZoneBox{read_pose_keys(field), field["box"].vector()};
  field.forbid_keys({"position", "rotation"}, "places a box, but a stretch follows the route");
  return read_stretch(field["stretch"]);
}

ZoneEffects read_zone_effects(const Field& field) {
  ZoneEffects effects;
  field.read_into("push", effects.push, read_directed);
  field.read_into("magnet", effects.magnet, &Field::number);
  field.read_into("top_speed", effects.top_speed, &Field::positive);
  field.read_into("wind", effects.wind, read_directed);
  if (field.has("wind")) effects.drag = 1;
  field.read_into("drag", effects.drag, &Field::positive);
  field.read_into("conveyor", effects.conveyor, read_directed);
  field.read_into("grip", effects.grip, &Field::not_negative);
  if (const auto recharge = field.find("recharge"))
    effects.recharge = recharge->whole(0, most_whole);
  field.read_into("repair", effects.repair, &Field::not_negative);
  field.read_into("out", effects.out, &Field::flag);
  if (field.has("top_speed") && !field.has("push") && !field.has("magnet")) {
    field["top_speed"].refuse(R"(is where a "push" or a "magnet" stops; "drag" slows a car)");
  }
  if (effects == ZoneEffects{}) field.warn("does nothing");
  return effects;
}

}  // namespace

std::vector<ZoneSpec> read_zones(const Field& holder) {
  std::vector<ZoneSpec> zones;
  for (const Field& field : holder.items_of("zones")) {
    field.allow_keys({"name", "stretch", "box", "position", "rotation", "push", "magnet",
                      "top_speed", "wind", "drag", "conveyor", "grip", "recharge", "repair",
                      "out"});
    zones.push_back({field["name"].name(), read_zone_place(field), read_zone_effects(field)});
  }
  return zones;
}

}  // namespace pitwall
