#include <array>
#include <cstring>

#include "pitwall/protocol/content.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "protocol/sha256.hpp"
#include "server/content/content.hpp"
#include "server/workshop/difference.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/readers.hpp"

namespace pitwall::fuzz {
namespace {

using Seeds = std::vector<Bytes>;

Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

std::string with_every_key(const std::string& file) {
  return PITWALL_SOURCE_DIR "/tests/compatibility/sources/" + file;
}

/// From the countdown, and from the race with every skill in use.
const std::vector<Snapshot>& sound_snapshots() {
  static const std::vector<Snapshot> snapshots = [] {
    Race race = sound(Race::create(small_race()));
    std::vector taken{race.labelled_snapshot()};
    while (!race.started()) race.step({});
    for (std::size_t skill = skill_names.size(); skill-- > 0;) {
      std::array<Input, 3> presses{{{0}, {1}, {2}}};
      for (Input& press : presses) press.skill = static_cast<Skill>(skill);
      race.step(presses);
      race.step({});
      taken.push_back(race.labelled_snapshot());
    }
    return taken;
  }();
  return snapshots;
}

bool restore_and_step(const Snapshot& snapshot) {
  static Race race = sound(Race::create(small_race()));
  const std::uint64_t before = race.hash();
  if (race.restore(snapshot)) {
    promise(race.hash() == before, "a refused snapshot changes nothing");
    return false;
  }
  promise(race.snapshot().state == snapshot.state, "a restored state is saved as it was");
  race.step({});
  std::ignore = race.standings();
  std::ignore = race.world().bodies();
  std::ignore = race.world().contacts();
  return true;
}

/// The file without its checksum, which no fuzzer could guess.
bool read_snapshot(ByteView bytes) {
  Bytes file = copy_of(bytes);
  std::ranges::copy(sha256(bytes), std::back_inserter(file));
  const Result<Snapshot> snapshot = decode_snapshot(file);
  if (!snapshot) return false;
  std::ignore = cli::diff_snapshots(*snapshot, sound_snapshots().back());
  return restore_and_step(*snapshot);
}

Seeds snapshot_seeds() {
  Bytes file = encode_snapshot(sound_snapshots().back());
  file.resize(file.size() - sizeof(Digest));
  return {file};
}

/// Only the state, so that no input is spent on the config's check.
bool read_state(ByteView bytes) {
  static Snapshot snapshot = sound_snapshots().front();
  snapshot.state = copy_of(bytes);
  return restore_and_step(snapshot);
}

Seeds state_seeds() {
  Seeds seeds;
  for (const Snapshot& snapshot : sound_snapshots()) seeds.push_back(snapshot.state);
  return seeds;
}

bool read_baked_car(ByteView bytes) {
  const Result<CarSpec> car = unbake_car(bytes);
  return car && exercise(*car);
}

Seeds baked_car_seeds() {
  Seeds seeds;
  for (const CarSpec& car : small_race().cars) seeds.push_back(copy_of(bake_car(car).bytes()));
  for (const char* file : {"kept.car.json", "tuned.car.json"}) {
    seeds.push_back(copy_of(bake_car(sound(load_car(with_every_key(file)))).bytes()));
  }
  return seeds;
}

bool read_baked_track(ByteView bytes) {
  const Result<TrackSpec> track = unbake_track(bytes);
  return track && exercise(*track);
}

Seeds baked_track_seeds() {
  const WorldSpec obstacles = sound(load_scene("obstacles")).world;
  TrackSpec track = small_race().track;
  track.bodies = obstacles.bodies;
  track.joints = obstacles.joints;
  const std::array<Vec3, 3> corners{{{0, 0, 0}, {1, 0, 0}, {0, 0.1, -1}}};
  const std::array<Mesh::Triangle, 1> triangles{{{0, 1, 2}}};
  track.bodies.push_back(
      {.name = "ramp", .shapes = {{{}, sound(Mesh::build(corners, triangles))}}, .fixed = true});
  Seeds seeds{copy_of(bake_track(small_race().track).bytes()), copy_of(bake_track(track).bytes())};
  for (const char* file : {"kept.track.json", "pieces.track.json"}) {
    seeds.push_back(copy_of(bake_track(sound(load_track(with_every_key(file)))).bytes()));
  }
  return seeds;
}

bool read_baked_rules(ByteView bytes) {
  const Result<Rules> rules = unbake_rules(bytes);
  return rules && exercise(*rules);
}

Seeds baked_rules_seeds() {
  Rules full{.points = {5, 2}, .teams = {{"a", {0, 2}}, {"b", {1}}}};
  for (const CarSpec& car : small_race().cars) {
    std::ranges::copy(car.parts, std::back_inserter(full.car_class.parts));
  }
  full.car_class.enabled = true;
  return {copy_of(bake_rules(sound(load_rules("battle"))).bytes()),
          copy_of(bake_rules(full).bytes())};
}

}  // namespace

std::span<const Reader> binary_readers() {
  static constexpr auto readers = std::to_array<Reader>({
      {"snapshot", read_snapshot, snapshot_seeds},
      {"state", read_state, state_seeds},
      {"baked-car", read_baked_car, baked_car_seeds},
      {"baked-track", read_baked_track, baked_track_seeds},
      {"baked-rules", read_baked_rules, baked_rules_seeds},
  });
  return readers;
}

}  // namespace pitwall::fuzz
