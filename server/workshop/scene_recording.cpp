#include "server/workshop/scene_recording.hpp"

#include <cstring>
#include <filesystem>
#include <map>

#include <fmt/core.h>

#include "client/drawing/triangles.hpp"
#include "server/base/failure.hpp"

namespace pitwall::cli {
namespace {

class SceneRecorder {
 public:
  SceneRecorder(const NamedScene& scene, std::size_t most_bytes)
      : scene_(scene),
        lab_(scene.build(Simd::best)),
        drawing_(lab_.world()),
        most_bytes_(most_bytes) {}

  SceneRecording record() && {
    const SceneSpec& spec = scene_.spec;
    if (spec.track) drawing_.add_track(*spec.track);
    for (const BodySpec& body : spec.world.bodies) drawing_.add_body(body);
    JsonArray seats;
    for (std::size_t car = 0; car < spec.world.cars.size(); ++car) {
      const CarPlacement& placement = spec.world.cars[car];
      seats.add(JsonObject()
                    .add("carName", placement.car.name)
                    .add("playerId", placement.name)
                    .add("team", ""));
      drawing_.add_car(lab_.world(), car, static_cast<std::int32_t>(car));
    }
    JsonObject outline = add_drawing();
    JsonArray frames;
    for (;; lab_.step()) {
      frames.add(JsonObject()
                     .add("at", data_.size() / sizeof(float))
                     .add("hash", hash_to_hex(lab_.hash())));
      add_frame();
      if (lab_.frame() == spec.frames || data_.size() > most_bytes_) break;
    }
    outline.add("name", std::filesystem::path(scene_.name).filename().string())
        .add("ground", spec.world.ground.has_value())
        .add("closed", spec.track && spec.track->closed)
        .add("seats", seats)
        .add("framesAsked", spec.frames)
        .add("frames", frames);
    return {outline, std::move(data_), lab_.frame()};
  }

 private:
  static bool is_fixed(const abi::Piece& piece) {
    return piece.facts.part == PITWALL_NONE && piece.body.empty();
  }

  void add_raw(const auto& value) {
    data_.resize(data_.size() + sizeof value);
    std::memcpy(&data_[data_.size() - sizeof value], &value, sizeof value);
  }
  void add(double number) { add_raw(static_cast<float>(number)); }
  void add(Vec3 v) {
    for (const double each : {v.x, v.y, v.z}) add(each);
  }
  void add(const Pose& pose) {
    add(pose.position);
    for (const double each : {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w})
      add(each);
  }

  /// `list` is given a function that takes each struct. Gives where they begin and end.
  JsonArray add_listed(const auto& list) {
    const std::size_t first = data_.size();
    list([this](const auto& item) {
      if (data_.size() + sizeof item > most_bytes_) {
        throw Failure(fmt::format("{}: has too many shapes to show; they take over {} MiB",
                                  scene_.name, most_bytes_ >> 20));
      }
      this->add_raw(item);
    });
    const std::size_t end = data_.size();
    data_.resize((end + sizeof(float) - 1) / sizeof(float) * sizeof(float));
    return JsonArray().add(first).add(end);
  }
  JsonArray add_all(const auto& items) {
    return add_listed([&](const auto& take) {
      for (const auto& item : items) take(item);
    });
  }
  /// An object with where its struct is.
  JsonObject add_facts(const auto& drawn) {
    return JsonObject().add("facts", add_all(std::array{drawn.facts}));
  }

  JsonObject add_piece(const abi::Piece& piece) {
    const JsonArray colliders =
        add_listed([&](const auto& take) { abi::cut_shapes(piece.colliders, take); });
    const auto look = [&](const auto& take) { abi::cut_look(piece, take); };
    JsonArray surfaces;
    for (std::size_t i = 0; i < piece.surfaces.size(); ++i) {
      const auto mesh = [&](const auto& take) { abi::cut_surface(piece, i, take); };
      surfaces.add(add_facts(piece.surfaces[i]).add("mesh", add_listed(mesh)));
    }
    const JsonObject place = JsonObject()
                                 .add("position", piece.fixed_pose.position)
                                 .add("rotation", piece.fixed_pose.rotation);
    return add_facts(piece)
        .add("name", piece.name)
        .add("colliders", colliders)
        .add("look", piece.facts.has_look != 0 ? add_listed(look) : colliders)
        .add("surfaces", surfaces)
        .add("fixed", is_fixed(piece) ? JsonValue(place) : JsonValue());
  }

  JsonObject add_drawing() {
    JsonArray pieces;
    for (const abi::Piece& piece : drawing_.pieces) pieces.add(add_piece(piece));
    JsonArray zones;
    for (const abi::DrawnZone& zone : drawing_.zones) {
      zones.add(add_facts(zone).add("name", zone.name).add("cuts", add_all(zone.cuts)));
    }
    JsonArray images;
    for (const abi::DrawnImage& image : drawing_.images) {
      images.add(add_facts(image).add("file", add_all(image.file->bytes)));
    }
    return JsonObject()
        .add("route", add_all(drawing_.route))
        .add("branches", add_all(drawing_.branches))
        .add("pieces", pieces)
        .add("zones", zones)
        .add("images", images);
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
    for (const abi::Piece& piece : drawing_.pieces) {
      if (piece.facts.part != PITWALL_NONE) {
        const auto car = static_cast<std::size_t>(piece.facts.seat);
        const auto part = static_cast<std::size_t>(piece.facts.part);
        add(world.part_pose(car, part));
        add(1);
        add(abi::damage_share(world, car, part));
      } else if (!is_fixed(piece)) {
        const bool is_there = poses.contains(piece.body);
        add(is_there ? poses[piece.body] : Pose{});
        add(is_there ? 1 : 0);
        add(0);
      }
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
  abi::Drawing drawing_;
  std::size_t most_bytes_;
  std::string data_;
};

}  // namespace

SceneRecording SceneRecording::of(const NamedScene& scene, std::size_t most_bytes) {
  return SceneRecorder(scene, most_bytes).record();
}

}  // namespace pitwall::cli
