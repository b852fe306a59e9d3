#pragma once

#include <filesystem>
#include <functional>

#include "protocol/replay_file.hpp"
#include "server/storage/replay_ledger.hpp"

namespace pitwall {

class Keyring;
class Log;
class Metrics;
struct EvidenceConfig;

struct StoreOptions {
  std::filesystem::path folder;
  std::filesystem::path key_file;          ///< If empty, the user's own. Made if it is missing.
  double timeout_s = 5;                    ///< A disk that takes longer over one call has stalled.
  std::uint64_t buffer_bytes = 64U << 20;  ///< For all records that wait for the disk.
  double keep_s = 0;                       ///< 0 for ever.
  std::uint64_t keep_bytes = 0;            ///< 0 for no limit.
  Receivers receivers;                     ///< Who is told when a match of this server ends.
  std::shared_ptr<Disk> disk;              ///< If null, the real one.
};

StoreOptions store_options(const EvidenceConfig& config);

inline constexpr const char* crash_reason = "the server stopped before the match ended";

struct StoreHealth {
  std::string problem;  ///< Empty while the disk works. Else the server takes no new match.
};

/// A match as its replay tells it.
struct StoredMatch {
  MatchSetup setup;  ///< Only the id, if it has no replay.
  std::string track_name;
  std::string rules_name;
  std::vector<std::string> car_names;
  MatchEnd end;
  bool has_replay = false;  ///< Else it died in its lobby, and `end` has only outcome and reason.
  bool durable = false;     ///< Its replay is whole and sealed.
};

/// One match's replay, appended as it runs. No call waits for the disk.
class LiveReplay {
 public:
  virtual ~LiveReplay() = default;
  /// `then` must be quick. It runs on any thread, once the disk has been asked for the claim.
  virtual void when_claimed(std::function<void()> then) = 0;
  virtual void append(std::vector<ReplayRecord> records) = 0;
  /// Call once, after the last record. `done` runs once, on a thread of the store: with true when
  /// the whole replay is on the disk itself, with false when that fails or takes too long.
  virtual void seal(std::function<void(bool durable)> done) = 0;
};

/// The folder of replays, the key that signs them, and the threads that write them. Thread-safe.
class ReplayStore {
 public:
  /// Makes the folder and the key if they are missing, and proves that a replay can be written.
  /// An error's field is the setting at fault: `replays` or `signing_key`.
  static Result<std::unique_ptr<ReplayStore>> open(StoreOptions options, const Log& log,
                                                   Metrics& metrics);
  /// Writes what is queued, unless the disk fails. No `done` runs afterwards.
  virtual ~ReplayStore() = default;

  [[nodiscard]] virtual const SigningKey& key() const = 0;
  [[nodiscard]] virtual const Keyring& keyring() const = 0;
  [[nodiscard]] virtual std::filesystem::path path_of(const std::string& match_id) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const ReplayLedger> ledger() const = 0;
  [[nodiscard]] virtual StoreHealth health() const = 0;
  /// Asks the disk now whether it can take another replay. `then` runs on a thread of the store,
  /// once `health` has the answer.
  virtual void check_room(std::function<void()> then) = 0;
  /// Whether the replay may still grow. After `done(false)` it does, if the disk comes back.
  [[nodiscard]] virtual bool is_writing(const std::string& match_id) const = 0;

  /// Call it when the match is created. From now until `release`, retention spares the match, and
  /// its claim outlives a crash.
  virtual std::shared_ptr<LiveReplay> begin(const std::string& match_id) = 0;
  /// The match's ending has been delivered, or is safe elsewhere. It does not wait for the disk.
  virtual void release(const std::string& match_id) = 0;

  // The rest wait for the disk.

  /// For taking over a match, which must then go on or be sealed, and for letting go of one.
  [[nodiscard]] virtual ReplayLedger& claims() = 0;
  /// In place of `begin`. `replay` is what its file holds, which is sound, or else empty.
  virtual Result<std::shared_ptr<LiveReplay>> go_on(const std::string& match_id,
                                                    ByteView replay) = 0;
  /// Seals it as aborted for that reason, unless it has its end. Report it, then release it. Empty
  /// if it may be a stranger's.
  virtual std::optional<StoredMatch> seal_left(const std::string& match_id,
                                               const std::string& reason) = 0;
  /// Empty unless the match has a sealed replay here, which only trusted keys signed.
  [[nodiscard]] virtual std::optional<StoredMatch> find(const std::string& match_id) const = 0;
};

}  // namespace pitwall
