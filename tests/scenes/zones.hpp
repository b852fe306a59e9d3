#pragma once

#include "sim/race/zones.hpp"
#include "tests/scenes/inputs.hpp"
#include "tests/server/content/scratch.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

inline void add_zone(WorldSpec& world, Vec3 middle, Vec3 size, const ZoneEffects& effects) {
  const ZoneSpec zone{"zone" + std::to_string(world.zones.size()), ZoneBox{{middle}, size},
                      effects};
  REQUIRE_FALSE(place_zones({&zone, 1}, nullptr, world));
}

/// Holds all that a test does.
inline void add_wide_zone(WorldSpec& world, const ZoneEffects& effects) {
  add_zone(world, {}, {1000, 1000, 1000}, effects);
}

/// A flat block of friction 0.4 named `block`, on a floor of 0.6, so that they mix to 0.5.
inline WorldSpec block_on_floor(Vec3 velocity = {}) {
  WorldSpec world;
  world.ground = Material{.friction = 0.6};
  world.bodies.push_back(body("block", box({0.1, 0.01, 0.1}), {{0, 0.005, 0}}, {.friction = 0.4}));
  world.bodies[0].velocity = velocity;
  return world;
}

/// A straight of 20 m along -Z, 0.6 m wide, with `keys` among those of its file.
inline Result<TrackSpec> straight_with(const std::string& keys) {
  const testing::Scratch scratch;
  return load_track(scratch.write("t.track.json", R"({"closed": false, "route": [
    {"position": [0, 0, 0], "width": 0.6}, {"position": [0, 0, -8]}, {"position": [0, 0, -20]}],)" +
                                                      keys + "}"));
}

/// The message with which a race refuses that straight.
inline std::string straight_refusal(const std::string& keys) {
  const Result<TrackSpec> track = straight_with(keys);
  if (!track) return track.error().message();
  const Result<Race> race = Race::create({.track = *track, .cars = {plain_car()}});
  return race ? "accepted" : race.error().message();
}

}  // namespace pitwall::test
