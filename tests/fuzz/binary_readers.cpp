#include <array>
#include <cstring>

#include "pitwall/client/client.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/cli/difference.hpp"
#include "server/content/content.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/readers.hpp"

namespace pitwall::fuzz {
namespace {

using Seeds = std::vector<Bytes>;

Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

const std::vector<Content>& lone_content() {
  static const std::vector content{bake_track(small_race().track), bake_car(small_race().cars[0])};
  return content;
}

/// A stream of messages: to the decoder, to the handshake, and to a client as if from its server.
bool read_messages(ByteView bytes) {
  Client client(make_hello(), lone_content());
  client.receive(bytes);
  std::ignore = client.take_output();

  MessageReader reader;
  reader.feed(bytes);
  for (bool any = false;; any = true) {
    const Result<std::optional<Message>> next = reader.next();
    if (!next || !*next) return any && next;
    if (const auto* hello = std::get_if<Hello>(&**next))
      std::ignore = check_hello(*hello, current_physics_version);
    if (const auto* request = std::get_if<ContentRequest>(&**next))
      std::ignore = serve_chunk(*request, lone_content());
    const Bytes again = encode_message(**next);
    if (again.size() > max_message_bytes) continue;
    promise(encode_message(sound(decode_message(again))) == again, "a message survives the wire");
  }
}

Seeds message_seeds() {
  const ContentRef car = lone_content()[1].ref();
  const MatchSetup setup{.track = lone_content()[0].ref(), .seats = {{car}}};
  const MatchSetup unknown{.track = {.size = 4}, .seats = {{car}}};
  const std::vector<std::vector<Message>> streams{
      {make_hello()},
      {ContentRequest{car}, Loaded{1}, Inputs{{{}, {1, 2}}, 3}, HashReport{}, Leave{}},
      {Rejection{"constants", "detail", {{"A", "1", "2"}}}},
      {Welcome{"match"}, unknown, ContentChunk{unknown.track, 0, {1, 2}}},
      {Welcome{"match"}, setup, Frames{0, 2, {{1, 0, {}}}, {{1, 2}}},
       MatchEnd{.frames = 2, .standings = {{}}}}};
  Seeds seeds;
  for (const std::vector<Message>& stream : streams) {
    Bytes& seed = seeds.emplace_back();
    for (const Message& message : stream)
      std::ranges::copy(encode_message(message), std::back_inserter(seed));
  }
  return seeds;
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
  return {copy_of(lone_content()[0].bytes()), copy_of(bake_track(track).bytes())};
}

}  // namespace

std::span<const Reader> binary_readers() {
  static constexpr auto readers = std::to_array<Reader>({
      {"message", read_messages, message_seeds},
      {"snapshot", read_snapshot, snapshot_seeds},
      {"state", read_state, state_seeds},
      {"baked-car", read_baked_car, baked_car_seeds},
      {"baked-track", read_baked_track, baked_track_seeds},
  });
  return readers;
}

}  // namespace pitwall::fuzz
