#include "server/storage/recovery.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "pitwall/client/replay_player.hpp"
#include "protocol/replay_recorder.hpp"
#include "server/base/wall_clock.hpp"
#include "server/storage/match_files.hpp"

namespace pitwall {
namespace {

StoredMatch stored_match(const Replay& replay, MatchEnd end) {
  StoredMatch match{replay.header.setup,     replay.setup.track.name,
                    replay.setup.rules.name, {},
                    std::move(end),          true};
  for (const CarSpec& car : replay.setup.cars) match.car_names.push_back(car.name);
  if (replay.end && replay.end->seats.empty()) {
    if (auto player = ReplayPlayer::create(replay)) match.end.seats = recount_seats(*player);
  }
  return match;
}

/// Drops the record that the crash cut, if there is one, and appends these.
std::error_code append_ending(const std::filesystem::path& path, ByteView file,
                              std::span<const ReplayRecord> records, const SigningKey& key,
                              Disk& disk) {
  const ReplayReader::SoundPart sound = ReplayReader::open(file)->sound_part();
  const Descriptor opened(path, O_WRONLY | O_APPEND);
  if (!opened || ::ftruncate(opened.number(), static_cast<off_t>(sound.size)) != 0) {
    return last_system_error();
  }
  const std::error_code error = disk.store(opened, ReplayWriter(key, file, sound).write(records));
  return error ? error : disk.sync_folder(path.parent_path());
}

/// Gives why not, if it cannot.
std::string seal_replay(const std::filesystem::path& path, const Keyring& keyring, Disk& disk,
                        Recovery& recovery) {
  const Result<Bytes> file = read_replay_file(path);
  if (!file) return file.error().cause;
  Result<Replay> replay = load_replay(*file);
  if (!replay) return replay.error().message();
  // First, so that a stranger's file is not reported as a match of ours that was damaged.
  if (!replay->signers.empty() && !keyring.trusts(replay->signers)) {
    recovery.is_untrusted = true;
    return "it is signed by a key that is not trusted";
  }
  // A new signature would vouch for every byte before it. Where an earlier key signed those, that
  // key stays in the file, and a verifier asks for both.
  if (!replay->fault.empty()) return replay->fault;
  if (replay->signers.empty()) return "it is not signed";
  if (replay->header.setup.match_id != recovery.match.setup.match_id)
    return "it is another match's";

  recovery.may_pass = true;
  std::vector<ReplayRecord> ending;
  recovery.match = stored_match(*replay, replay->end.value_or(recovery.match.end));
  if (!replay->end) {
    if (!replay->recovery)
      ending.emplace_back(ReplayRecovery{static_cast<std::uint64_t>(unix_ms())});
    Result<ReplayPlayer> player = ReplayPlayer::create(*std::move(replay));
    if (!player) return player.error().message();
    std::vector<SeatResult> seats = recount_seats(*player);
    recovery.match.end = end_of(player->race(), recovery.match.end.reason);
    recovery.match.end.seats = std::move(seats);
    ending.emplace_back(recovery.match.end);
  }
  // One that has its end may still never have reached the disk itself.
  const std::error_code error = ending.empty()
                                    ? disk.sync(Descriptor(path, O_RDONLY))
                                    : append_ending(path, *file, ending, keyring.key(), disk);
  if (error) return error.message();
  recovery.match.durable = true;
  recovery.sealed_now = !ending.empty();
  return {};
}

}  // namespace

std::optional<StoredMatch> read_sealed_match(const ReplayFolder& folder, const std::string& id,
                                             const Keyring& keyring) {
  const Result<Bytes> bytes = read_replay_file(folder.replay(id));
  if (!bytes) return std::nullopt;
  const Result<Replay> replay = load_replay(*bytes);
  if (!replay || !replay->end || !replay->fault.empty()) return std::nullopt;
  if (replay->header.setup.match_id != id || !keyring.trusts(replay->signers)) return std::nullopt;
  StoredMatch match = stored_match(*replay, *replay->end);
  match.durable = true;
  return match;
}

Recovery recover_match(const ReplayFolder& folder, const std::string& id, const std::string& reason,
                       const Keyring& keyring, Disk& disk) {
  Recovery recovery{{.setup = {.match_id = id}, .end = {Outcome::aborted, reason}}};
  std::error_code ignored;
  remove(folder.draft(id), ignored);
  if (exists(folder.replay(id), ignored)) {
    recovery.fault = seal_replay(folder.replay(id), keyring, disk, recovery);
  }
  // A stranger's match is left whole, for its own server to resume.
  if (!recovery.is_untrusted) remove_journal(folder, id);
  return recovery;
}

}  // namespace pitwall
