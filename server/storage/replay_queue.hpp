#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "server/base/log.hpp"
#include "server/storage/disk_threads.hpp"
#include "server/storage/live_replay_file.hpp"
#include "server/storage/replay_store.hpp"
#include "server/telemetry/metrics.hpp"

namespace pitwall {

/// The records of every match, on their way to the disk. Thread-safe, and no call but `stop` waits
/// for the disk. Hold it in a `shared_ptr`: its tasks do.
class ReplayQueue : public std::enable_shared_from_this<ReplayQueue> {
 public:
  using Clock = DiskThreads::Clock;
  using Done = std::function<void(bool durable)>;

  /// `wake` asks for a call of `review` soon.
  ReplayQueue(const StoreOptions& options, std::shared_ptr<ReplayLedger> ledger, SigningKey key,
              Log log, Metrics& metrics, std::function<void()> wake);

  void begin(const std::string& id);
  /// As `LiveReplayFile::go_on`. It waits for the disk.
  std::error_code go_on(const std::string& id, ByteView replay);
  /// `then` must be quick. It runs once the disk has been asked for the match's claim.
  void when_claimed(const std::string& id, std::function<void()> then);
  void append(const std::string& id, std::vector<ReplayRecord> records);
  void seal(const std::string& id, Done done);
  void release(const std::string& id);
  /// Whether something of that match is still to be written.
  [[nodiscard]] bool holds(const std::string& id) const;

  /// Asks the disk now whether it can take another replay. A later `review` hands `then` back.
  void check_room(std::function<void()> then);

  struct Fault {
    std::error_code error;
    bool stalled = false;
    std::vector<std::function<void()>> checked;  ///< Those of `check_room` that this answers.
  };
  /// Call it often, from one thread. It probes the disk, tries again what failed, and calls each
  /// `Done` that is due.
  Fault review();
  /// Writes what waits, unless the disk has stalled. Afterwards nothing outside is used.
  void stop();

 private:
  struct Waiting {
    ReplayRecord record;
    std::size_t cost = 0;
    Clock::time_point since;
  };
  struct Entry {
    std::string id;
    LiveReplayFile file;  ///< Belongs to the one task that `busy` stands for.
    std::deque<Waiting> waiting;
    Done done;
    std::optional<Clock::time_point> sealed_at;
    std::error_code error;  ///< Of its last write.
    int strikes = 0;        ///< Failures that followed a probe that passed.
    std::vector<std::function<void()>> waiting_for_claim;
    bool claim_tried = false;
    bool probe_passed = false;
    bool busy = false;
    bool released = false;
    bool given_up = false;
  };
  using EntryPtr = std::shared_ptr<Entry>;

  // On the disk's threads.
  void write(const EntryPtr& entry);
  std::optional<Waiting> next_record(Entry& entry);
  void after_write(const EntryPtr& entry, std::error_code error);
  void sync(const EntryPtr& entry);
  void probe();
  void probe_room(std::uint64_t check);
  [[nodiscard]] std::uint64_t room_needed() const;
  void drop_claim(const std::string& id);

  // With the mutex held.
  void schedule(const EntryPtr& entry);
  void answer(Entry& entry, bool durable);
  void give_up(Entry& entry, const std::string& why);
  [[nodiscard]] bool stalled() const;

  const std::shared_ptr<ReplayLedger> ledger_;
  const ReplayFolder& folder_;
  const std::shared_ptr<Disk> disk_;
  const SigningKey key_;
  const Clock::duration timeout_;
  const std::uint64_t buffer_bytes_;
  const Log log_;

  mutable std::mutex mutex_;
  Metrics* metrics_;  ///< Null once stopped.
  std::function<void()> wake_;
  std::map<std::string, EntryPtr> entries_;
  std::set<std::string> undropped_;  ///< Claims that the disk would not let go of.
  std::vector<std::pair<Done, bool>> answers_;
  std::map<std::uint64_t, std::function<void()>> unchecked_;  ///< Of `check_room`, by number.
  std::vector<std::function<void()>> checked_;
  std::uint64_t checks_ = 0;
  std::uint64_t queued_bytes_ = 0;
  std::error_code probe_error_;
  std::optional<Clock::time_point> probed_at_ = Clock::time_point();  ///< Empty while a probe runs.

  // Two of each, so that one huge track or slow sync holds up no other match.
  DiskThreads writers_{"journal", 2};
  DiskThreads syncers_{"journal-sync", 2};
};

}  // namespace pitwall
