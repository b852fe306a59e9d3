#pragma once

#include "protocol/replay_file.hpp"
#include "server/storage/replay_ledger.hpp"

namespace pitwall {

/// One match's files. Every call may wait for the disk, and all but `sync` can be made again after
/// a failure. The replay is locked for as long as it may grow.
class LiveReplayFile {
 public:
  LiveReplayFile(ReplayLedger& ledger, Disk& disk, std::string id, SigningKey key)
      : ledger_(ledger),
        folder_(ledger.folder()),
        disk_(disk),
        id_(std::move(id)),
        writer_(std::move(key)) {}

  std::error_code claim();
  /// In its place, for a match whose claim this process holds. `replay` is what the file has, and
  /// is empty if there is none.
  std::error_code go_on(const SigningKey& key, ByteView replay);
  /// Takes a record for the next `flush`, and gives what it adds to the file.
  std::size_t add(const ReplayRecord& record);
  /// The records are with the operating system when this succeeds, so they outlive the process.
  std::error_code flush();
  /// Gives the replay its name. Call it once its race is described, so that a replay always is.
  std::error_code publish();
  /// Puts all of it on the disk itself.
  std::error_code sync();

 private:
  ReplayLedger& ledger_;
  const ReplayFolder& folder_;
  Disk& disk_;
  std::string id_;
  ReplayWriter writer_;
  Descriptor file_;
  Bytes unwritten_;
  bool claimed_ = false;
  bool published_ = false;
};

}  // namespace pitwall
