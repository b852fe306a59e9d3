#include "client/c/scene.hpp"

#include <algorithm>

#include "client/c/convert.hpp"
#include "sim/engine.hpp"

namespace pitwall::abi {
namespace {

/// By the race's own physics version, since each pins its own materials.
PitwallMaterial material_in(const Race& race, const Material& material) {
  const Engine& engine = *find_engine(race.world().config().physics_version);
  for (int known = PITWALL_MATERIAL_RUBBER; known <= PITWALL_MATERIAL_ICE; ++known) {
    if (engine.find_material(pitwall_name(PITWALL_NAMES_MATERIAL, known)) == material) {
      return static_cast<PitwallMaterial>(known);
    }
  }
  return PITWALL_MATERIAL_CUSTOM;
}

PitwallSection section_in(const Race& race, const TrackGeometry::Section& cut,
                          const RoutePoint& point, std::int32_t branch) {
  return {to_c(cut.centre),
          to_c(cut.right),
          to_c(cut.up),
          static_cast<float>(cut.width),
          static_cast<float>(cut.wall_height),
          static_cast<float>(cut.distance),
          material_in(race, point.surface),
          material_in(race, point.wall),
          branch,
          cut.gap,
          cut.open_left,
          cut.open_right};
}

Piece track_piece(const Race& race, const BodySpec& body, bool is_built) {
  PitwallPieceKind kind = body.fixed ? PITWALL_PIECE_SCENERY : PITWALL_PIECE_OBSTACLE;
  if (is_built)
    kind = body.name.starts_with("track:road") ? PITWALL_PIECE_ROAD : PITWALL_PIECE_WALL;
  return {.facts = {kind, material_in(race, body.material), PITWALL_NONE, PITWALL_NONE,
                    !body.look.empty()},
          .name = body.name,
          .colliders = body.shapes,
          .look = body.look,
          .fixed_pose = body.pose,
          .body = body.fixed ? "" : body.name};
}

void add_darts(const Race& race, std::uint8_t seat, const PartSpec& part, const Launcher& launcher,
               std::vector<Piece>& pieces) {
  const World& world = race.world();
  const auto constants = pinned_constants(world.config().physics_version);
  const auto pool = std::ranges::find(constants, "DART_POOL", &PinnedConstant::name);
  const std::string_view chassis = world.car(race.grid_slot(seat)).name;
  const std::string car(chassis.substr(0, chassis.find('/') + 1));
  for (int dart = 0; pool != constants.end() && dart < static_cast<int>(pool->value); ++dart) {
    const std::string name = part.name + "/dart" + std::to_string(dart);
    pieces.push_back({.facts = {PITWALL_PIECE_DART, PITWALL_MATERIAL_STEEL, seat, PITWALL_NONE, 0},
                      .name = name,
                      .colliders = {{{}, Sphere{launcher.dart_radius}}},
                      .body = car + name});
  }
}

std::int32_t kind_of(const PartSpec& part) {
  return PITWALL_PIECE_CHASSIS + static_cast<std::int32_t>(part.type);
}

PitwallClassPart class_part_in(const Race& race, const PartSpec& part) {
  const auto only = [&]<class Value>(PartType type, Value value) {
    return part.type == type ? value : Value{};
  };
  return {kind_of(part),
          material_in(race, part.material),
          static_cast<float>(part.mass.value_or(-1)),
          static_cast<float>(part.toughness_j),
          static_cast<float>(part.drive_impulse_ns),
          static_cast<float>(part.surface_top_speed_mps),
          only(PartType::battery, part.charge),
          only(PartType::chip, part.skills)};
}

void add_car(const Race& race, std::uint8_t seat, std::vector<Piece>& pieces) {
  std::int32_t index = 0;
  for (const PartSpec& part : race.world().car_spec(race.grid_slot(seat)).parts) {
    pieces.push_back({.facts = {kind_of(part), material_in(race, part.material), seat, index++,
                                !part.look.empty()},
                      .name = part.name,
                      .colliders = part.shapes,
                      .look = part.look});
    if (const auto* launcher = std::get_if<Launcher>(&part.weapon)) {
      add_darts(race, seat, part, *launcher, pieces);
    }
  }
}

}  // namespace

Scene::Scene(MatchSetup match_setup, const RaceSetup& setup, const Race& race)
    : match(std::move(match_setup)),
      track_name(setup.track.name),
      rules(race.rules()),
      rules_sha256(match.rules ? to_hex(match.rules->id) : ""),
      closed(setup.track.closed) {
  // The race has built this track already, so it cannot fail.
  const TrackGeometry track = *find_engine(setup.physics_version)->track_geometry(setup.track);
  for (const TrackGeometry::Section& cut : track.sections) {
    route.push_back(section_in(race, cut, setup.track.route[cut.point], PITWALL_NONE));
  }
  for (std::size_t i = 0; i < track.branches.size(); ++i) {
    for (const TrackGeometry::Section& cut : track.branches[i]) {
      branches.push_back(section_in(race, cut, way_point(setup.track, i + 1, cut.point),
                                    static_cast<std::int32_t>(i)));
    }
  }
  for (const TrackMark& mark : track.marks) {
    marks.push_back({static_cast<std::int32_t>(mark.kind), to_c(mark.pose.position),
                     to_c(mark.pose.rotation), static_cast<float>(mark.width), mark.declared});
  }
  for (std::size_t i = 0; i < track.bodies.size(); ++i) {
    pieces.push_back(track_piece(race, track.bodies[i], i >= setup.track.bodies.size()));
  }
  if (rules.car_class.enabled) {
    for (const PartSpec& part : rules.car_class.parts) {
      class_parts.push_back(class_part_in(race, part));
    }
  }
  zones.assign(race.world().zones().begin(), race.world().zones().end());
  gravity = race.world().config().gravity;
  for (std::size_t seat = 0; seat < race.seats(); ++seat) {
    car_names.push_back(setup.cars[seat].name);
    add_car(race, static_cast<std::uint8_t>(seat), pieces);
  }
}

}  // namespace pitwall::abi
