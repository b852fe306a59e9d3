#include "server/workshop/scenes.hpp"

#include "server/base/failure.hpp"
#include "server/content/released_scene.hpp"

namespace pitwall::cli {
namespace {

SceneSpec straight_run(const CarSpec& car) {
  SceneSpec scene{.frames = 20 * frames_per_second};
  scene.world.ground = find_material("asphalt");
  scene.world.cars.push_back({"car", car, {{0, -measure_car(car)->lower.y, 0}, {}}});
  return scene;
}

}  // namespace

NamedScene NamedScene::load(const std::string& name, Console& console,
                            std::uint32_t physics_version) {
  Warnings warnings;
  NamedScene scene{name, or_fail(load_scene_as_of(physics_version, name, &warnings))};
  if (!fixed_rules(scene.spec.world.config.physics_version)) {
    scene.spec.rules = or_fail(load_rules(default_rules));
  }
  console.warn(warnings);
  return scene;
}

NamedScene NamedScene::load_scene_or_car(const std::string& name, Console& console) {
  Warnings warnings;
  const AnyContent content = or_fail(load_any(name, Limits::none, &warnings));
  console.warn(warnings);
  if (const auto* car = std::get_if<CarSpec>(&content)) return {name, straight_run(*car)};
  if (const auto* scene = std::get_if<SceneSpec>(&content)) return {name, *scene};
  const std::string noun(kind_noun(static_cast<ContentKind>(content.index())));
  throw Failure(name + ": is a " + noun + ", not a scene or a car");
}

Lab NamedScene::build(Simd simd) const {
  Result<Lab> lab = Lab::create(spec, simd);
  if (!lab) throw Failure(name + ": " + lab.error().message());
  return *std::move(lab);
}

}  // namespace pitwall::cli
