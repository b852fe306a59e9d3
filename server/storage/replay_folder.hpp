#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "pitwall/sim/result.hpp"
#include "server/storage/disk.hpp"

namespace pitwall {

inline constexpr std::string_view webhook_kind = "webhook";
inline constexpr std::string_view upload_kind = "upload";
/// What may be owed for a match that has ended.
inline constexpr std::array delivery_kinds{webhook_kind, upload_kind};

inline bool is_delivery_kind(std::string_view word) {
  return std::ranges::count(delivery_kinds, word) > 0;
}

/// Of its file in the outbox.
inline std::string delivery_name(const std::string& id, std::string_view kind) {
  return id + '.' + std::string(kind);
}

/// Where a server keeps its evidence. Each call but those that give a path may wait for the disk.
class ReplayFolder {
 public:
  explicit ReplayFolder(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path replay(const std::string& id) const {
    return root_ / (id + ".pwr");
  }
  [[nodiscard]] std::filesystem::path claims() const { return root_ / ".open"; }
  /// Stands for a match whose ending is neither delivered nor in the outbox, and names who is to be
  /// told. Its server holds a lock on it while it runs.
  [[nodiscard]] std::filesystem::path claim(const std::string& id) const { return claims() / id; }
  /// A replay, until its race is described.
  [[nodiscard]] std::filesystem::path draft(const std::string& id) const {
    return claims() / (id + ".part");
  }
  /// What a live match's players have been told.
  [[nodiscard]] std::filesystem::path input_journal(const std::string& id) const {
    return claims() / (id + ".inputs");
  }
  /// Its order, its content and its seats.
  [[nodiscard]] std::filesystem::path lobby_journal(const std::string& id) const {
    return claims() / (id + ".lobby");
  }
  /// A byte for each time that its step has crashed a server.
  [[nodiscard]] std::filesystem::path crash_marks(const std::string& id) const {
    return claims() / (id + ".crashes");
  }
  [[nodiscard]] std::filesystem::path moves() const { return root_ / ".moves"; }
  [[nodiscard]] std::filesystem::path orders() const { return root_ / ".orders"; }
  [[nodiscard]] std::filesystem::path outbox() const { return root_ / "outbox"; }
  [[nodiscard]] std::filesystem::path abandoned() const { return outbox() / "abandoned"; }

  /// Makes what is missing.
  [[nodiscard]] std::error_code prepare() const;
  enum class Proof { written, synced };
  /// Proves that a file can be stored, and that the disk has `room` bytes free.
  [[nodiscard]] std::error_code probe(Disk& disk, Proof proof = Proof::synced,
                                      std::uint64_t room = 0) const;
  [[nodiscard]] std::vector<std::string> claimed_ids() const;
  /// In order of name.
  [[nodiscard]] std::vector<std::filesystem::path> replays() const;

 private:
  std::filesystem::path root_;
};

/// Refuses a file that is too large, or does not begin as a replay does, without reading it.
Result<Bytes> read_replay_file(const std::filesystem::path& path);

/// Whether it could be a match's id, and so cannot lead out of the folder.
bool is_plain_id(std::string_view id);

}  // namespace pitwall
