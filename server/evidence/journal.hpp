#pragma once

#include <filesystem>

#include "pitwall/protocol/replay.hpp"

namespace pitwall {

std::filesystem::path replay_path(const std::filesystem::path& folder, const std::string& match_id);

/// Makes the folder if it is missing, and proves that a replay can be written there.
MaybeError prepare_replay_folder(const std::filesystem::path& folder);

/// One match's replay file, appended as the match runs. Every call may block on the disk.
class Journal {
 public:
  explicit Journal(std::filesystem::path path) : path_(std::move(path)) {}

  /// The records are with the operating system when this returns, so they outlive the process.
  /// Those that could not be written are kept, and go first next time.
  MaybeError append(std::span<const ReplayRecord> records);
  /// Puts all of the file on the disk itself.
  MaybeError seal();

  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

 private:
  MaybeError flush();
  [[nodiscard]] Error failure(const char* what) const;

  std::filesystem::path path_;
  int file_ = -1;
  ReplayWriter writer_;
  Bytes unwritten_;
};

}  // namespace pitwall
