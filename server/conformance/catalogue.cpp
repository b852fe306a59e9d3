#include "server/conformance/catalogue.hpp"

#include <array>

#include "server/conformance/released_catalogue.hpp"
#include "server/content/content.hpp"

namespace pitwall {
namespace {

struct GoldenScene {
  const char* name;
  const char* file;
  std::uint32_t frames;
  int contact_normal_order_policy;
};

constexpr std::array<GoldenScene, 6> golden_scenes{{{"obstacles-policy-0", "obstacles", 90, 0},
                                                    {"obstacles-policy-1", "obstacles", 90, 1},
                                                    {"ragdoll", "ragdoll", 30, 1},
                                                    {"tuned", "tuned", 75, 1},
                                                    {"weapons", "weapons", 45, 1},
                                                    {"zones", "zones", 90, 1}}};

/// The built-in cars take the eight seats in turn. A track with lanes has a real car in each.
Result<RaceSetup> full_race_on(const std::string& track_name) {
  Result<TrackSpec> track = load_track(track_name);
  if (!track) return track.error();
  Result<Rules> rules = load_rules(default_rules);
  if (!rules) return rules.error();
  RaceSetup setup{.track = *std::move(track), .seed = 1, .rules = *std::move(rules)};
  const std::size_t lanes = setup.track.lanes.size();
  const std::vector<std::string> cars =
      lanes > 0 ? std::vector{std::string(lane_car_name)} : game_car_names();
  for (std::size_t seat = 0; seat < (lanes > 0 ? lanes : 8); ++seat) {
    Result<CarSpec> car = load_car(cars[seat % cars.size()]);
    if (!car) return car.error();
    setup.cars.push_back(*std::move(car));
  }
  return setup;
}

}  // namespace

Result<std::vector<Golden>> load_goldens(GoldenSet set) {
  std::vector<Golden> goldens;
  for (const auto& [name, file, frames, policy] : golden_scenes) {
    Result<SceneSpec> scene = load_scene(file);
    if (!scene) return scene.error();
    scene->frames = frames;
    scene->world.config.contact_normal_order_policy = policy;
    goldens.push_back({name, *std::move(scene)});
  }
  if (set == GoldenSet::quick) return goldens;
  for (const std::string& track : builtin_names(ContentKind::track)) {
    Result<RaceSetup> setup = full_race_on(track);
    if (!setup) return setup.error();
    goldens.push_back({"race-" + track, *std::move(setup)});
  }
  if (set == GoldenSet::current) return goldens;
  const Result<std::vector<Golden>> released = load_released_goldens();
  if (!released) return released.error();
  goldens.insert(goldens.end(), released->begin(), released->end());
  return goldens;
}

}  // namespace pitwall
