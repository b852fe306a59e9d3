#pragma once

#include "server/storage/disk_threads.hpp"
#include "server/storage/replay_ledger.hpp"
#include "server/storage/replay_store.hpp"

namespace pitwall {

/// Offers old replays to the ledger for deletion, on a thread of its own. No call waits for the
/// disk.
class Retention {
 public:
  /// `metrics` is not used once this is destroyed.
  Retention(const StoreOptions& options, std::shared_ptr<const ReplayLedger> ledger, const Log& log,
            Metrics& metrics);
  ~Retention();

  /// Call it often.
  void purge_if_due();
  /// A limit on size is then checked sooner.
  void note_growth();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  DiskThreads thread_{"retention", 1};
};

}  // namespace pitwall
