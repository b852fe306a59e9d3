#pragma once

#include <map>
#include <mutex>

#include "server/storage/replay_folder.hpp"

namespace pitwall {

enum class ReplayState {
  live,       ///< A server writes it, or its match still has no end.
  sealed,     ///< It no longer grows, but its webhook or upload is undelivered or abandoned.
  delivered,  ///< Nothing is owed for it.
};

/// For each kind of delivery that a match is owed, the fingerprint of who is to get it.
using Receivers = std::map<std::string, std::string>;

/// The one judge of each replay's state. It judges by the disk alone, so all servers that share a
/// folder agree, whatever their settings and whether or not the replay's own still runs.
///
/// A match is covered without a gap: first by its claim and the lock on its replay, then by its
/// files in the outbox. Thread-safe. Each call but `receivers_of` may wait for the disk.
class ReplayLedger {
 public:
  /// `receivers` are this server's.
  ReplayLedger(std::filesystem::path folder, Receivers receivers)
      : folder_(std::move(folder)), receivers_(std::move(receivers)) {}

  [[nodiscard]] const ReplayFolder& folder() const { return folder_; }
  /// Where the disk will not say, the earlier state.
  [[nodiscard]] ReplayState state(const std::string& id) const;
  /// Deletes the replay if it is delivered, and says whether it did.
  [[nodiscard]] bool purge(const std::string& id) const;

  /// A new match is this process's from now until `release`.
  std::error_code claim(const std::string& id);
  /// Takes over the claim of a server that has stopped. False if there is no such claim.
  bool adopt(const std::string& id);
  /// Leaves the claim on the disk, for another server to adopt.
  void disown(const std::string& id);
  /// Ends the claim. False if the disk kept it.
  bool release(const std::string& id);
  /// Whether the match has a claim that this process does not hold.
  [[nodiscard]] bool is_claimed_by_another(const std::string& id) const;
  /// Who is still to be told of a match of this process. For an adopted one, they are the receivers
  /// of the server that began it.
  [[nodiscard]] Receivers receivers_of(const std::string& id) const;

 private:
  struct Claim {
    Descriptor lock;
    Receivers receivers;
  };

  void hold(const std::string& id, Claim claim);

  const ReplayFolder folder_;
  const Receivers receivers_;
  mutable std::mutex mutex_;  ///< Never held while the disk is asked.
  std::map<std::string, Claim> claims_;
};

}  // namespace pitwall
