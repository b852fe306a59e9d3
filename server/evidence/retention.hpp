#pragma once

#include "server/evidence/disk_threads.hpp"
#include "server/evidence/replay_store.hpp"

namespace pitwall {

/// Deletes old replays, on a thread of its own. No call waits for the disk.
class Retention {
 public:
  /// `spare` and `metrics` are not used once this is destroyed.
  Retention(const StoreOptions& options, std::function<bool(const std::string& id)> spare,
            const Log& log, Metrics& metrics);
  ~Retention();

  /// Call it often.
  void sweep_if_due();
  /// A limit on size is then checked sooner.
  void note_growth();

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  DiskThreads thread_{"retention", 1};
};

}  // namespace pitwall
