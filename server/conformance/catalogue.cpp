#include "server/conformance/catalogue.hpp"

#include "server/content/content.hpp"

namespace pitwall {
namespace {

/// The built-in cars take the eight seats in turn.
Result<RaceSetup> full_race_on(const std::string& track_name) {
  Result<TrackSpec> track = load_track(track_name);
  if (!track) return track.error();
  RaceSetup setup{.track = *std::move(track), .seed = 1};
  const std::vector<std::string> cars = builtin_names(ContentKind::car);
  for (std::size_t seat = 0; seat < 8; ++seat) {
    Result<CarSpec> car = load_car(cars[seat % cars.size()]);
    if (!car) return car.error();
    setup.cars.push_back(*std::move(car));
  }
  return setup;
}

}  // namespace

Result<std::vector<Golden>> load_goldens(GoldenSet set) {
  std::vector<Golden> goldens;
  for (const std::string name : {"obstacles", "ragdoll"}) {
    Result<SceneSpec> scene = load_scene(name);
    if (!scene) return scene.error();
    scene->frames = std::min(scene->frames, name == "ragdoll" ? 40U : 120U);
    for (const int policy : {0, 1}) {
      scene->world.config.contact_normal_order_policy = policy;
      goldens.push_back({name + "-policy-" + std::to_string(policy), *scene});
    }
  }
  if (set == GoldenSet::quick) return goldens;
  for (const std::string& track : builtin_names(ContentKind::track)) {
    Result<RaceSetup> setup = full_race_on(track);
    if (!setup) return setup.error();
    goldens.push_back({"race-" + track, *std::move(setup)});
  }
  return goldens;
}

}  // namespace pitwall
