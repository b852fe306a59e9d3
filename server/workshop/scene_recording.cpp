#include "server/workshop/scene_recording.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include <fmt/core.h>

#include "client/c/triangles.hpp"
#include "pitwall/protocol/bytes.hpp"
#include "server/base/failure.hpp"
#include "server/content/content.hpp"
#include "sim/engine.hpp"

namespace pitwall::cli {
namespace {

std::string_view name_of_material(const Material& material) {
  for (const std::string_view name : material_names()) {
    if (find_material(name) == material) return name;
  }
  return "custom";
}

JsonObject with_pose(JsonObject object, const Pose& pose) {
  return object.add("position", pose.position).add("rotation", pose.rotation);
}

JsonArray way_json(std::span<const TrackGeometry::Section> sections, const TrackSpec& track,
                   std::optional<std::size_t> branch) {
  JsonArray way;
  for (const TrackGeometry::Section& cut : sections) {
    const RoutePoint& point = way_point(track, branch ? *branch + 1 : 0, cut.point);
    way.add(JsonObject()
                .add("centre", cut.centre)
                .add("right", cut.right)
                .add("up", cut.up)
                .add("width", cut.width)
                .add("wallHeight", cut.wall_height)
                .add("distance", cut.distance)
                .add("surface", name_of_material(point.surface))
                .add("wall", name_of_material(point.wall))
                .add("branch", branch)
                .add("gap", cut.gap)
                .add("openLeft", cut.open_left)
                .add("openRight", cut.open_right));
  }
  return way;
}

JsonArray ways_json(const TrackSpec& track, const TrackGeometry& geometry) {
  JsonArray ways;
  ways.add(way_json(geometry.sections, track, std::nullopt));
  for (std::size_t i = 0; i < geometry.branches.size(); ++i) {
    ways.add(way_json(geometry.branches[i], track, i));
  }
  return ways;
}

JsonArray zones_json(const World& world) {
  JsonArray zones;
  for (const Zone& zone : world.zones()) {
    JsonArray cuts;
    for (const ZoneCut& cut : zone.cuts) {
      cuts.add(with_pose(JsonObject().add("width", cut.width).add("height", cut.height), cut.pose));
    }
    const ZoneEffects& does = zone.effects;
    zones.add(JsonObject()
                  .add("name", zone.name)
                  .add("cuts", cuts)
                  .add("push", does.push)
                  .add("magnet", does.magnet)
                  .add("topSpeed", does.top_speed)
                  .add("wind", does.wind)
                  .add("drag", does.drag)
                  .add("conveyor", does.conveyor)
                  .add("grip", does.grip)
                  .add("recharge", does.recharge)
                  .add("repair", does.repair)
                  .add("out", does.out));
  }
  return zones;
}

class SceneRecorder {
 public:
  SceneRecorder(const NamedScene& scene, std::size_t most_bytes)
      : scene_(scene), lab_(scene.build(Simd::best)), most_numbers_(most_bytes / sizeof(float)) {}

  SceneRecording record() && {
    const SceneSpec& spec = scene_.spec;
    const JsonArray ways = spec.track ? add_track(*spec.track) : JsonArray();
    for (const BodySpec& body : spec.world.bodies) add_body(body, "scenery");
    JsonArray seats;
    for (std::size_t car = 0; car < spec.world.cars.size(); ++car) {
      const CarPlacement& placement = spec.world.cars[car];
      seats.add(JsonObject()
                    .add("carName", placement.car.name)
                    .add("playerId", placement.name)
                    .add("team", ""));
      add_car(car);
    }
    JsonArray frames;
    for (;; lab_.step()) {
      frames.add(JsonObject().add("at", numbers_.size()).add("hash", hash_to_hex(lab_.hash())));
      add_frame();
      if (lab_.frame() == spec.frames || numbers_.size() > most_numbers_) break;
    }
    return {JsonObject()
                .add("name", std::filesystem::path(scene_.name).filename().string())
                .add("ground", spec.world.ground.has_value())
                .add("closed", spec.track && spec.track->closed)
                .add("ways", ways)
                .add("zones", zones_json(lab_.world()))
                .add("seats", seats)
                .add("pieces", pieces_)
                .add("framesAsked", spec.frames)
                .add("frames", frames),
            std::move(numbers_), lab_.frame()};
  }

 private:
  /// A piece that has a place in each frame: a car's part, or else the body of this name.
  struct Mover {
    std::string body;
    std::optional<std::size_t> car;
    std::optional<std::size_t> part;
  };

  void add(double number) { numbers_.push_back(static_cast<float>(number)); }
  void add(Vec3 v) {
    for (const double each : {v.x, v.y, v.z}) add(each);
  }
  void add(const Pose& pose) {
    add(pose.position);
    for (const double each : {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w})
      add(each);
  }

  /// Gives where they begin and end.
  JsonArray add_triangles(std::span<const Shape> shapes) {
    const auto list = [&](std::vector<PitwallVertex>& out) {
      abi::Listing listing(out.data(), sizeof(PitwallVertex),
                           static_cast<std::uint32_t>(out.size()));
      for (const Shape& shape : shapes) abi::list_triangles(shape, listing);
      return std::size_t{listing.count()};
    };
    std::vector<PitwallVertex> vertices;
    const std::size_t count = list(vertices);
    const std::size_t first = numbers_.size();
    if (first + 6 * count > most_numbers_) {
      throw Failure(fmt::format("{}: has too many shapes to show; their triangles take over {} MiB",
                                scene_.name, most_numbers_ * sizeof(float) >> 20));
    }
    vertices.resize(count);
    list(vertices);
    for (const auto& [position, normal] : vertices) {
      numbers_.insert(numbers_.end(),
                      {position.x, position.y, position.z, normal.x, normal.y, normal.z});
    }
    return JsonArray().add(first).add(numbers_.size());
  }

  /// `Drawn` is a body or a part.
  template <class Drawn>
  void add_piece(const Drawn& drawn, std::string_view kind, const Mover& mover,
                 std::optional<Pose> fixed_at = std::nullopt) {
    const JsonArray colliders = add_triangles(drawn.shapes);
    pieces_.add(JsonObject()
                    .add("name", drawn.name)
                    .add("kind", kind)
                    .add("material", name_of_material(drawn.material))
                    .add("seat", mover.car)
                    .add("part", mover.part)
                    .add("hasLook", !drawn.look.empty())
                    .add("colliders", colliders)
                    .add("look", drawn.look.empty() ? colliders : add_triangles(drawn.look))
                    .add("fixed", fixed_at ? JsonValue(with_pose({}, *fixed_at)) : JsonValue()));
    if (!fixed_at) movers_.push_back(mover);
  }

  void add_body(const BodySpec& body, std::string_view kind_if_fixed) {
    add_piece(body, body.fixed ? kind_if_fixed : "obstacle", {body.name},
              body.fixed ? std::optional(body.pose) : std::nullopt);
  }

  JsonArray add_track(const TrackSpec& track) {
    // The lab has built this track already, so it cannot fail.
    const TrackGeometry geometry = *find_engine(current_physics_version)->track_geometry(track);
    for (std::size_t i = 0; i < geometry.bodies.size(); ++i) {
      const BodySpec& body = geometry.bodies[i];
      const char* built = body.name.starts_with("track:road") ? "road" : "wall";
      add_body(body, i < track.bodies.size() ? "scenery" : built);
    }
    return ways_json(track, geometry);
  }

  void add_car(std::size_t car) {
    const std::vector<PartSpec>& parts = lab_.world().car_spec(car).parts;
    const auto constants = pinned_constants(current_physics_version);
    const double pool = std::ranges::find(constants, "DART_POOL", &PinnedConstant::name)->value;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const PartSpec& part = parts[index];
      add_piece(part, part_type_name(part.type), {"", car, index});
      const auto* launcher = std::get_if<Launcher>(&part.weapon);
      for (int i = 0; launcher != nullptr && i < pool; ++i) {
        const BodySpec dart{.name = fmt::format("{}/dart{}", part.name, i),
                            .shapes = {{{}, Sphere{launcher->dart_radius}}}};
        add_piece(dart, "dart", {scene_.spec.world.cars[car].name + '/' + dart.name, car});
      }
    }
  }

  /// The cars, the pieces that move, then the contact points.
  void add_frame() {
    const World& world = lab_.world();
    for (std::size_t car = 0; car < scene_.spec.world.cars.size(); ++car) {
      add(world.car(car).pose);
      add(world.car(car).velocity);
    }
    std::map<std::string_view, Pose> poses;
    for (const BodyState& body : world.bodies()) poses[body.name] = body.pose;
    for (const auto& [body, car, part] : movers_) {
      const bool is_there = part || poses.contains(body);
      add(part ? world.part_pose(*car, *part) : is_there ? poses[body] : Pose{});
      add(is_there ? 1 : 0);
      add(!part ? 0
          : world.is_broken(*car, *part)
              ? 1
              : world.damage(*car, *part) / world.car_spec(*car).parts[*part].toughness_j);
    }
    for (const Contact& contact : world.contacts()) {
      for (const ContactPoint& point : contact.points) {
        add(point.position);
        add(contact.normal);
        add(point.force);
        add(contact.a.car);
        add(contact.b.car);
      }
    }
  }

  const NamedScene& scene_;
  Lab lab_;
  std::size_t most_numbers_;
  JsonArray pieces_;
  std::vector<Mover> movers_;
  std::vector<float> numbers_;
};

}  // namespace

SceneRecording SceneRecording::of(const NamedScene& scene, std::size_t most_bytes) {
  return SceneRecorder(scene, most_bytes).record();
}

}  // namespace pitwall::cli
