#pragma once

#include "protocol/replay_file.hpp"
#include "server/evidence/replay_folder.hpp"

namespace pitwall {

/// One match's files. Every call may wait for the disk, and all but `sync` can be made again after
/// a failure.
class JournalFile {
 public:
  JournalFile(const ReplayFolder& folder, Disk& disk, std::string id, SigningKey key)
      : folder_(folder), disk_(disk), id_(std::move(id)), writer_(std::move(key)) {}

  std::error_code claim();
  /// Takes a record for the next `flush`, and gives what it adds to the file.
  std::size_t add(const ReplayRecord& record);
  /// The records are with the operating system when this succeeds, so they outlive the process.
  std::error_code flush();
  /// Gives the replay its name. Call it once its race is described, so that a replay always is.
  std::error_code publish();
  /// Puts all of it on the disk itself.
  std::error_code sync();

 private:
  const ReplayFolder& folder_;
  Disk& disk_;
  std::string id_;
  ReplayWriter writer_;
  Descriptor claim_;
  Descriptor file_;
  Bytes unwritten_;
  bool published_ = false;
};

}  // namespace pitwall
