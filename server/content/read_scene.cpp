#include <cmath>

#include <fmt/core.h>

#include "server/content/readers.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t max_scene_frames = 100'000'000;
/// A few bytes name a whole car, so the file's size does not bound them.
constexpr std::size_t max_scene_cars = 4096;

WorldConfig read_world_config(const Field& field) {
  field.allow_keys({"gravity", "substeps", "iterations", "contact_normal_order_policy"});
  const auto whole = [](std::uint32_t least, std::uint32_t most) {
    return [=](const Field& value) { return static_cast<int>(value.whole(least, most)); };
  };
  WorldConfig config;
  field.read_into("gravity", config.gravity, &Field::vector);
  field.read_into("substeps", config.substeps, whole(1, 256));
  field.read_into("iterations", config.iterations, whole(1, 256));
  field.read_into("contact_normal_order_policy", config.contact_normal_order_policy, whole(0, 1));
  return config;
}

Material read_ground(const Field& field) {
  field.allow_keys({"material"});
  Material material;
  field.read_into("material", material, read_material);
  return material;
}

CarPlacement read_placement(const Field& field, const ContentScope& scope) {
  field.allow_keys({"name", "car", "position", "rotation", "heading_deg", "velocity", "motor",
                    "broken", "inputs"});
  CarPlacement placement{.name = field["name"].name(),
                         .car = read_car(follow_reference(field["car"], ContentKind::car, scope)),
                         .pose = read_pose_keys(field)};
  if (const auto heading = field.find("heading_deg")) {
    const double turn = radians(std::fmod(heading->number(), 360));
    placement.pose.rotation = rotation_by({0, turn, 0}) * placement.pose.rotation;
  }
  field.read_into("velocity", placement.velocity, &Field::vector);
  field.read_into("motor", placement.motor, &Field::flag);
  std::vector<std::string_view> parts;
  parts.reserve(placement.car.parts.size());
  for (const PartSpec& part : placement.car.parts) parts.push_back(part.name);
  for (const Field& part : field.items_of("broken")) {
    placement.broken.emplace_back(parts[part.one_of(parts)]);
  }
  return placement;
}

SceneInput read_scene_input(const Field& field, std::size_t car) {
  field.allow_keys({"frame", "skill", "until"});
  SceneInput input{.car = static_cast<std::uint32_t>(car),
                   .skill = static_cast<Skill>(field["skill"].one_of(skill_names)),
                   .frame = field["frame"].whole(0, max_scene_frames)};
  if (const auto until = field.find("until")) {
    input.until = until->whole(input.frame, max_scene_frames);
  }
  return input;
}

}  // namespace

Field follow_reference(const Field& field, ContentKind kind, const ContentScope& scope) {
  if (!field.is_text()) return field;
  Result<Source> source = find_source(field.text(), kind, scope, &field.source());
  if (!source) field.refuse(source.error().message());
  return Field::parse(*std::move(source), field.warnings());
}

SceneSpec read_scene(const Field& field, const ContentScope& scope) {
  expect_kind(field, ContentKind::scene);
  field.allow_keys(
      {"frames", "every", "world", "ground", "track", "cars", "bodies", "joints", "zones"});
  SceneSpec scene{.frames = field["frames"].whole(0, max_scene_frames)};
  if (const auto every = field.find("every")) scene.every = every->whole(1, max_scene_frames);
  field.read_into("world", scene.world.config, read_world_config);
  field.read_into("ground", scene.world.ground, read_ground);
  if (const auto track = field.find("track")) {
    scene.track = read_track(follow_reference(*track, ContentKind::track, scope));
    if (field.has("world") && field["world"].has("gravity")) scene.track->gravity.reset();
  }
  if (const auto cars = field.find("cars"); cars && cars->size() > max_scene_cars) {
    cars->refuse(fmt::format("has {} cars; the most is {}", cars->size(), max_scene_cars));
  }
  for (const Field& car : field.items_of("cars")) {
    scene.world.cars.push_back(read_placement(car, scope));
    for (const Field& input : car.items_of("inputs")) {
      scene.inputs.push_back(read_scene_input(input, scene.world.cars.size() - 1));
    }
  }
  scene.world.bodies = read_bodies(field);
  scene.world.joints = read_joints(field);
  scene.zones = read_zones(field);
  return scene;
}

}  // namespace pitwall
