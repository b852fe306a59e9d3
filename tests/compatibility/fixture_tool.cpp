// Does with stored files what the libraries can and no command does. Each job prints a line of
// JSON.
#include <iostream>

#include "client/local_race.hpp"
#include "pitwall/client/replay_player.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/base/failure.hpp"
#include "server/base/files.hpp"
#include "server/base/json_writer.hpp"
#include "server/config/settings.hpp"
#include "server/content/released_scene.hpp"
#include "server/match/restore.hpp"
#include "server/storage/match_files.hpp"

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

Content content_in(const Path& file) { return Content(or_fail(read_file(file))); }

Rules rules_in(const Path& file) { return or_fail(unbake_rules(or_fail(read_file(file)))); }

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

/// The hashes by which a match names the two files.
JsonObject identify(const Path& track, const Path& car) {
  const Content baked_track = content_in(track);
  const Content baked_car = content_in(car);
  or_fail(unbake_track(baked_track.bytes()));
  or_fail(unbake_car(baked_car.bytes()));
  return JsonObject()
      .add("track", to_hex(baked_track.ref().id))
      .add("car", to_hex(baked_car.ref().id));
}

std::uint32_t physics_of(const Path& snapshot) {
  return or_fail(decode_snapshot(or_fail(read_file(snapshot)))).physics_version;
}

/// Runs a scene from its start. `files` names it, and perhaps baked rules.
JsonObject run_scene(std::uint32_t physics_version, const std::vector<Path>& files) {
  SceneSpec scene = or_fail(load_scene_as_of(physics_version, files.at(0).string()));
  if (files.size() > 1) scene.rules = rules_in(files[1]);
  Lab lab = or_fail(Lab::create(scene));
  JsonArray trace;
  for (; lab.frame() <= scene.frames; lab.step()) {
    if (lab.frame() % scene.every != 0) continue;
    trace.add(JsonObject().add("frame", lab.frame()).add("hash", hash_to_hex(lab.hash())));
  }
  return JsonObject().add("trace", trace);
}

/// `baked` names a track, a car and perhaps rules.
JsonObject race_baked(std::uint32_t physics_version, const std::vector<Path>& baked) {
  RaceSetup setup{.physics_version = physics_version,
                  .track = or_fail(unbake_track(or_fail(read_file(baked.at(0))))),
                  .cars = {or_fail(unbake_car(or_fail(read_file(baked.at(1)))))}};
  if (baked.size() > 2) setup.rules = rules_in(baked[2]);
  Race race = or_fail(Race::create(setup));
  while (!race.over()) race.step({});
  return where_it_stands(race);
}

/// A player and a bot, in the real cars of the set that is the current folder.
LocalRace local_race() {
  return or_fail(LocalRace::create(
      {.track = content_in("pieces.baked"),
       .seats = {{content_in("tuned.baked")}, {content_in("chosen.baked"), Driver::expert}},
       .rules = content_in("rules.baked"),
       .grid = {1, 0}}));
}

JsonObject record_local(std::uint32_t frame, const Path& save, const Path& replay) {
  LocalRace local = local_race();
  while (!local.race().over()) {
    if (local.race().frame() == frame) or_fail(write_file(save, local.save()));
    or_fail(local.step({}));
  }
  or_fail(write_file(replay, or_fail(local.replay())));
  return where_it_stands(local.race());
}

JsonObject restore_local(const Path& save) {
  LocalRace local = local_race();
  or_fail(local.restore(or_fail(read_file(save))));
  return where_it_stands(local.race());
}

/// As a server does that resumes the match, though none would after so long.
JsonObject restore_journal(const Path& folder, const std::string& id) {
  const MatchFiles files = or_fail(read_match_files(ReplayFolder(folder), id));
  const PartialReplay replay = or_fail(read_partial_replay(files.replay));
  TrackCache tracks;
  const RestoredMatch match =
      or_fail(restore_match(or_fail(read_journalled_match(files)), &replay, tracks, {}));
  if (!match.race) throw Failure("its race has not begun");
  return where_it_stands(match.race->simulation->race());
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
  if (job == "identify") return identify(words.at(2), words.at(3));
  if (job == "physics-of") return JsonObject().add("version", physics_of(words.at(2)));
  if (job == "scene") return run_scene(std::stoul(words.at(2)), {words.begin() + 3, words.end()});
  if (job == "race") return race_baked(std::stoul(words.at(2)), {words.begin() + 3, words.end()});
  if (job == "record-local") return record_local(std::stoul(words.at(2)), words.at(3), words.at(4));
  if (job == "restore-local") return restore_local(words.at(2));
  if (job == "restore-journal") return restore_journal(words.at(2), words.at(3));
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
