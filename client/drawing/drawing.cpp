#include "client/drawing/drawing.hpp"

#include <algorithm>

#include "client/drawing/vectors.hpp"
#include "sim/engine.hpp"

namespace pitwall::abi {
namespace {

// These enums cross by a cast.
static_assert(PITWALL_WRAP_MIRROR == static_cast<int>(TextureWrap::mirror));
static_assert(PITWALL_ALPHA_BLEND == static_cast<int>(AlphaMode::blend));
static_assert(PITWALL_IMAGE_JPEG == static_cast<int>(ImageFormat::jpeg));

DrawnZone drawn_zone(const Zone& zone) {
  const ZoneEffects& does = zone.effects;
  DrawnZone drawn{
      {to_c(does.push), static_cast<float>(does.magnet), static_cast<float>(does.top_speed),
       to_c(does.wind), static_cast<float>(does.drag), to_c(does.conveyor),
       static_cast<float>(does.grip), does.recharge, static_cast<float>(does.repair), does.out},
      zone.name};
  for (const auto& [pose, width, height] : zone.cuts) {
    drawn.cuts.push_back({to_c(pose.position), to_c(pose.rotation), static_cast<float>(width),
                          static_cast<float>(height)});
  }
  return drawn;
}

PitwallSection drawn_section(const Drawing& drawing, const TrackGeometry::Section& cut,
                             const RoutePoint& point, std::int32_t branch) {
  return {to_c(cut.centre),
          to_c(cut.right),
          to_c(cut.up),
          static_cast<float>(cut.width),
          static_cast<float>(cut.wall_height),
          static_cast<float>(cut.distance),
          drawing.material_of(point.surface),
          drawing.material_of(point.wall),
          branch,
          cut.gap,
          cut.open_left,
          cut.open_right};
}

}  // namespace

std::int32_t kind_of(const PartSpec& part) {
  return PITWALL_PIECE_CHASSIS + static_cast<std::int32_t>(part.type);
}

float damage_share(const World& world, std::size_t slot, std::size_t part) {
  if (world.is_broken(slot, part)) return 1;
  return static_cast<float>(world.damage(slot, part) /
                            world.car_spec(slot).parts[part].toughness_j);
}

Drawing::Drawing(const World& world)
    : gravity(to_c(world.config().gravity)), physics_version_(world.config().physics_version) {
  for (const Zone& zone : world.zones()) zones.push_back(drawn_zone(zone));
}

PitwallMaterial Drawing::material_of(const Material& material) const {
  const Engine& engine = *find_engine(physics_version_);
  for (std::size_t known = PITWALL_MATERIAL_RUBBER; known < material_words.size(); ++known) {
    if (engine.find_material(material_words[known]) == material) {
      return static_cast<PitwallMaterial>(known);
    }
  }
  return PITWALL_MATERIAL_CUSTOM;
}

void Drawing::add_track(const TrackSpec& track) {
  // The world has this track already, so it cannot fail.
  const TrackGeometry built = *find_engine(physics_version_)->track_geometry(track);
  for (const TrackGeometry::Section& cut : built.sections) {
    route.push_back(drawn_section(*this, cut, track.route[cut.point], PITWALL_NONE));
  }
  for (std::size_t i = 0; i < built.branches.size(); ++i) {
    for (const TrackGeometry::Section& cut : built.branches[i]) {
      branches.push_back(drawn_section(*this, cut, way_point(track, i + 1, cut.point),
                                       static_cast<std::int32_t>(i)));
    }
  }
  for (const TrackMark& mark : built.marks) {
    marks.push_back({static_cast<std::int32_t>(mark.kind), to_c(mark.pose.position),
                     to_c(mark.pose.rotation), static_cast<float>(mark.width), mark.declared});
  }
  for (std::size_t i = 0; i < built.bodies.size(); ++i) {
    const BodySpec& body = built.bodies[i];
    const PitwallPieceKind along_route =
        body.name.starts_with("track:road") ? PITWALL_PIECE_ROAD : PITWALL_PIECE_WALL;
    add_body(body, i < track.bodies.size() ? PITWALL_PIECE_SCENERY : along_route);
  }
}

void Drawing::add_body(const BodySpec& body, PitwallPieceKind kind_if_fixed) {
  add_piece({.facts = {body.fixed ? kind_if_fixed : PITWALL_PIECE_OBSTACLE,
                       material_of(body.material), PITWALL_NONE, PITWALL_NONE},
             .name = body.name,
             .colliders = body.shapes,
             .look = body.look,
             .art = body.art,
             .fixed_pose = body.pose,
             .body = body.fixed ? "" : body.name});
}

void Drawing::add_car(const World& world, std::size_t car, std::int32_t seat) {
  const auto constants = pinned_constants(physics_version_);
  const auto pool = std::ranges::find(constants, "DART_POOL", &PinnedConstant::name);
  const int darts = pool != constants.end() ? static_cast<int>(pool->value) : 0;
  const std::vector<PartSpec>& parts = world.car_spec(car).parts;
  // A car's bodies are called CAR/PART, and either name may hold a slash.
  std::string owner(world.car(car).name);
  owner.resize(owner.size() -
               std::ranges::find(parts, PartType::chassis, &PartSpec::type)->name.size());
  std::int32_t index = 0;
  for (const PartSpec& part : parts) {
    add_piece({.facts = {kind_of(part), material_of(part.material), seat, index++},
               .name = part.name,
               .colliders = part.shapes,
               .look = part.look,
               .art = part.art});
    const auto* launcher = std::get_if<Launcher>(&part.weapon);
    for (int dart = 0; launcher != nullptr && dart < darts; ++dart) {
      const std::string name = part.name + "/dart" + std::to_string(dart);
      add_piece({.facts = {PITWALL_PIECE_DART, PITWALL_MATERIAL_STEEL, seat, PITWALL_NONE},
                 .name = name,
                 .colliders = {{{}, Sphere{launcher->dart_radius}}},
                 .body = owner + name});
    }
  }
}

void Drawing::add_piece(Piece piece) {
  piece.facts.has_look = !piece.look.empty() || piece.art != nullptr;
  if (piece.art != nullptr) {
    for (const ArtSurface& surface : piece.art->surfaces) {
      piece.surfaces.push_back({surface_of(surface.material), &surface});
    }
    if (!piece.look.empty()) {
      piece.surfaces.push_back({surface_of({.double_sided = true}), nullptr});
    }
  }
  pieces.push_back(std::move(piece));
}

PitwallSurface Drawing::surface_of(const ArtMaterial& material) {
  const auto& [colour, emissive, metallic, roughness, alpha_mode, alpha_cutoff, double_sided, unlit,
               textures] = material;
  return {{colour[0], colour[1], colour[2], colour[3]},
          {emissive[0], emissive[1], emissive[2], 1},
          metallic,
          roughness,
          static_cast<std::int32_t>(alpha_mode),
          alpha_cutoff,
          double_sided,
          unlit,
          texture_of(textures[0]),
          texture_of(textures[1]),
          texture_of(textures[2]),
          texture_of(textures[3])};
}

PitwallTexture Drawing::texture_of(const ArtTexture& texture) {
  if (texture.image == nullptr) return {.image = PITWALL_NONE};
  const ArtImage& image = *texture.image;
  const auto is_it = [&](const DrawnImage& known) {
    return known.file == texture.image || *known.file == image;
  };
  const auto index = std::ranges::find_if(images, is_it) - images.begin();
  if (index == std::ssize(images)) {
    images.push_back(
        {{static_cast<std::int32_t>(image.format), image.width, image.height}, texture.image});
  }
  return {static_cast<std::int32_t>(index), static_cast<std::int32_t>(texture.wrap_u),
          static_cast<std::int32_t>(texture.wrap_v), texture.nearest};
}

}  // namespace pitwall::abi
