#pragma once

#include <functional>
#include <optional>

#include "pitwall/sim/result.hpp"
#include "server/evidence/disk.hpp"

namespace pitwall {

/// Where a server keeps its evidence. Each call but those that give a path may wait for the disk.
class ReplayFolder {
 public:
  explicit ReplayFolder(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path replay(const std::string& id) const {
    return root_ / (id + ".pwr");
  }
  /// An empty file that stands for a match whose ending is not yet delivered. Its server holds a
  /// lock on it while it runs.
  [[nodiscard]] std::filesystem::path claim(const std::string& id) const { return claims() / id; }
  /// A replay, until its race is described.
  [[nodiscard]] std::filesystem::path draft(const std::string& id) const {
    return claims() / (id + ".part");
  }

  /// Makes what is missing.
  [[nodiscard]] std::error_code prepare() const;
  /// Proves that a file can be stored.
  [[nodiscard]] std::error_code probe(Disk& disk) const;
  [[nodiscard]] std::vector<std::string> claimed_ids() const;
  /// In order of name.
  [[nodiscard]] std::vector<std::filesystem::path> replays() const;

  struct Retention {
    double keep_s = 0;
    std::uint64_t keep_bytes = 0;
    /// Asked of each replay that is due and has no claim.
    std::function<bool(const std::string& id)> spare;
  };
  struct Swept {
    std::vector<std::string> deleted;
    std::uint64_t kept_bytes = 0;
  };
  /// Deletes replays, oldest first.
  [[nodiscard]] Swept sweep(const Retention& retention) const;

 private:
  [[nodiscard]] std::filesystem::path claims() const { return root_ / ".open"; }

  std::filesystem::path root_;
};

/// Refuses a file that is too large, or does not begin as a replay does, without reading it.
Result<Bytes> read_replay_file(const std::filesystem::path& path);

/// Whether it could be a match's id, and so cannot lead out of the folder.
bool is_plain_id(std::string_view id);

}  // namespace pitwall
