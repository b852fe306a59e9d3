// Does with stored files what the libraries can and no command does. Each job prints a line of
// JSON.
#include <iostream>

#include "pitwall/client/replay_player.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/base/failure.hpp"
#include "server/base/files.hpp"
#include "server/base/json_writer.hpp"
#include "server/config/settings.hpp"
#include "server/content/released_scene.hpp"

namespace pitwall {
namespace {

using Path = std::filesystem::path;

JsonObject where_it_stands(const Race& race) {
  return JsonObject()
      .add("seats", race.seats())
      .add("frame", race.frame())
      .add("hash", hash_to_hex(race.hash()));
}

Replay replay_in(const Path& file) { return or_fail(load_replay(or_fail(read_file(file)))); }

JsonObject save(const Path& replay, std::uint32_t frame, const Path& snapshot) {
  ReplayPlayer player = or_fail(ReplayPlayer::create(replay_in(replay)));
  player.seek(frame);
  or_fail(write_file(snapshot, encode_snapshot(player.race().labelled_snapshot())));
  return where_it_stands(player.race());
}

/// Restores a snapshot of the replay's race, and plays the rest of its inputs.
JsonObject resume(const Path& file, const Path& snapshot) {
  const Replay replay = replay_in(file);
  Race race = or_fail(Race::create(replay.setup));
  or_fail(race.restore(or_fail(decode_snapshot(or_fail(read_file(snapshot))))));
  const JsonObject restored = where_it_stands(race);
  while (race.frame() < replay.frames) {
    std::vector<Input> inputs;
    for (const RecordedInput& each : replay.inputs_of(race.frame())) inputs.push_back(each.input);
    race.step(inputs);
  }
  return JsonObject().add("restored", restored).add("ended", where_it_stands(race));
}

JsonObject bake(const Path& track, const Path& baked) {
  const Content content = bake_track(or_fail(load_track(track.string())));
  or_fail(write_file(baked, content.bytes()));
  return JsonObject().add("sha256", to_hex(content.ref().id));
}

/// The hashes by which a match names the two files.
JsonObject identify(const Path& track, const Path& car) {
  const Content baked_track(or_fail(read_file(track)));
  const Content baked_car(or_fail(read_file(car)));
  or_fail(unbake_track(baked_track.bytes()));
  or_fail(unbake_car(baked_car.bytes()));
  return JsonObject()
      .add("track", to_hex(baked_track.ref().id))
      .add("car", to_hex(baked_car.ref().id));
}

std::uint32_t physics_of(const Path& snapshot) {
  return or_fail(decode_snapshot(or_fail(read_file(snapshot)))).physics_version;
}

/// Runs a scene from its start.
JsonObject run_scene(std::uint32_t physics_version, const std::string& name) {
  const SceneSpec scene = or_fail(load_scene_as_of(physics_version, name));
  Lab lab = or_fail(Lab::create(scene));
  JsonArray trace;
  for (; lab.frame() <= scene.frames; lab.step()) {
    if (lab.frame() % scene.every != 0) continue;
    trace.add(JsonObject().add("frame", lab.frame()).add("hash", hash_to_hex(lab.hash())));
  }
  return JsonObject().add("trace", trace);
}

JsonObject race_baked(std::uint32_t physics_version, const Path& track, const Path& car) {
  Race race = or_fail(Race::create({.physics_version = physics_version,
                                    .track = or_fail(unbake_track(or_fail(read_file(track)))),
                                    .cars = {or_fail(unbake_car(or_fail(read_file(car))))}}));
  while (!race.over()) race.step({});
  return where_it_stands(race);
}

template <class Value>
void add_value(JsonObject& values, const std::string& key, const Value& value) {
  if constexpr (std::same_as<Value, Address>) {
    values.add(key, JsonObject().add("host", value.host).add("port", value.port));
  } else if constexpr (std::same_as<Value, Path>) {
    values.add(key, value.string());
  } else if constexpr (std::same_as<Value, std::vector<std::string>>) {
    JsonArray items;
    for (const std::string& item : value) items.add(item);
    values.add(key, items);
  } else {
    values.add(key, value);
  }
}

JsonObject read_config(const Path& file) {
  const Config config = or_fail(load_config({.file = file}));
  JsonObject values;
  JsonArray unset;
  for (const Setting& setting : setting_table()) {
    if (setting.kind == Setting::Kind::secret_file) continue;
    if (!config.origins.contains(setting.key)) unset.add(setting.key);
    std::visit([&](auto member) { add_value(values, setting.key, config.*member); },
               setting.member);
  }
  return JsonObject().add("values", values).add("unset", unset);
}

JsonObject list_physics() {
  JsonArray versions;
  for (const std::uint32_t version : physics_versions()) versions.add(version);
  return JsonObject().add("versions", versions).add("current", current_physics_version);
}

JsonObject run_job(const std::vector<std::string>& words) {
  const std::string& job = words.at(1);
  if (job == "save") return save(words.at(2), std::stoul(words.at(3)), words.at(4));
  if (job == "resume") return resume(words.at(2), words.at(3));
  if (job == "bake") return bake(words.at(2), words.at(3));
  if (job == "identify") return identify(words.at(2), words.at(3));
  if (job == "physics-of") return JsonObject().add("version", physics_of(words.at(2)));
  if (job == "scene") return run_scene(std::stoul(words.at(2)), words.at(3));
  if (job == "race") return race_baked(std::stoul(words.at(2)), words.at(3), words.at(4));
  if (job == "config") return read_config(words.at(2));
  if (job == "physics") return list_physics();
  throw Failure("there is no job " + job);
}

}  // namespace
}  // namespace pitwall

int main(int count, char** words) {
  try {
    std::cout << pitwall::run_job({words, words + count}).text() << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
