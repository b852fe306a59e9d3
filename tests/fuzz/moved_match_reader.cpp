// A moved match as a server of the fleet could forge it, so that an input gets past the checksums
// of the journal and the chain of the replay.
#include "protocol/replay_format.hpp"
#include "server/match/restore.hpp"
#include "sim/math/hash.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/readers.hpp"

namespace pitwall::fuzz {
namespace {

void mend_checksums(Bytes& file) {
  constexpr std::size_t word = 8;
  for (std::size_t at = 0; file.size() - at >= 2 * word;) {
    const std::size_t size = ByteCursor{ByteView(file).subspan(at)}.take<std::uint32_t>();
    if (size > file.size() - at - 2 * word) return;
    Bytes checksum;
    put(checksum, hash_bytes(ByteView(file).subspan(at + word, size)));
    std::ranges::copy(checksum, &file[at + word + size]);
    at += size + 2 * word;
  }
}

/// From plain records, each after its size.
Bytes chained_replay(ByteView bytes) {
  std::vector<ReplayRecord> records;
  for (ByteCursor in{bytes}; in.rest.size() > sizeof(std::uint32_t);) {
    const std::size_t size = in.take<std::uint32_t>();
    auto record = replay_format::decode_record(in.take_bytes(std::min(size, in.rest.size())));
    if (record) records.push_back(*std::move(record));
  }
  return encode_replay(records);
}

bool read_moved_match(ByteView bytes) {
  Result<MovedMatch> moved = decode_moved_match(bytes);
  if (!moved) return false;
  MatchFiles& files = moved->files;
  mend_checksums(files.lobby);
  mend_checksums(files.inputs);
  const Result<JournalledMatch> journal = read_journalled_match(files);
  if (!journal) return false;
  const Result<PartialReplay> replay = read_partial_replay(chained_replay(files.replay));
  if (replay && replay->was_ending()) return false;
  TrackCache tracks;
  const Result<RestoredMatch> match =
      restore_match(*journal, replay ? &*replay : nullptr, tracks, {});
  if (!match || !match->race) return static_cast<bool>(match);
  const RestoredRace& race = *match->race;
  promise(race.rest.over || race.rest.frame == race.history.horizon,
          "it stands where its journal ends");
  promise(race.simulation->run({.end = race.rest.frame + 2, .last = true, .whole = true}).last,
          "it goes on");
  return true;
}

Bytes match_moved_at(std::uint32_t end) {
  const Content track = bake_track(small_race().track);
  const Content car = bake_car(small_race().cars[0]);
  const Content rules = bake_rules(Rules());
  const Lineup lineup{
      {.match_id = "moved", .track = track.ref(), .seats = {{car.ref()}}, .rules = rules.ref()},
      {track, car, rules}};
  MatchSimulation simulation(sound(build_race(lineup)), lineup, {});
  const Snapshot snapshot = simulation.race().snapshot();
  MovedMatch moved{"moved", 1, "source", "target", "key"};
  for (const JournalRecord& record : std::vector<JournalRecord>{
           track, car, rules,
           JournalLobby{.setup = lineup.setup, .seats = {{.came = true}}, .closed = true},
           JournalWorld{snapshot.constants, snapshot.config, simulation.race().hash()}}) {
    append_journal_record(moved.files.lobby, record);
  }
  const ClosedInput press{{3, 2, {0, Action::press, Skill::boost}}, InputArrival{3, 1}};
  const JournalEntry entry{
      45,
      45,
      {press},
      {{}},
      {{0, {0, 2}, {3, 1}}, {0, {1, 900}, {4, 0}, RefusalReason::too_far_ahead}},
      {{0, 0, true}}};
  std::vector<JournalRecord> records{JournalHost{}, entry, ReplayPause{45}};
  for (std::uint32_t frame = 90; frame <= end; frame += 45) {
    records.emplace_back(JournalEntry{frame, frame});
  }
  records.emplace_back(JournalStop{ReplayPause::Cause::move});
  for (const JournalRecord& record : records) append_journal_record(moved.files.inputs, record);
  for (const ReplayRecord& record :
       simulation.run({.end = end, .inputs = {press}, .notes = entry.notes, .whole = true})
           .records) {
    const Bytes plain = replay_format::encode_record(record);
    put(moved.files.replay, static_cast<std::uint32_t>(plain.size()));
    put_all(moved.files.replay, plain);
  }
  return encode_moved_match(moved);
}

/// The second is far enough past a keyframe to be restored from it.
std::vector<Bytes> moved_match_seeds() { return {match_moved_at(45), match_moved_at(315)}; }

}  // namespace

Reader moved_match_reader() { return {"moved-match", read_moved_match, moved_match_seeds}; }

}  // namespace pitwall::fuzz
