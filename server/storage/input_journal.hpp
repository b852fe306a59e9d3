#pragma once

#include "protocol/journal.hpp"
#include "server/base/worker_pool.hpp"
#include "server/storage/disk.hpp"

namespace pitwall {

/// One match's input journal. `writer` appends to it with no fsync, so an entry outlives the
/// process but not the host. No call waits for the disk. Use it on one thread.
class InputJournal {
 public:
  using Written = std::function<void(std::error_code)>;

  /// `writer` has one thread. The file is made at the first entry.
  InputJournal(WorkerPool& writer, std::filesystem::path path);

  /// `written` runs on the writer's thread. After one failure, every later entry fails.
  void append(const JournalEntry& entry, Written written);
  /// Deletes the file, once the replay holds the match or the journal has fallen behind it.
  void discard();

 private:
  struct File;

  WorkerPool& writer_;
  std::shared_ptr<File> file_;  ///< Only the writer touches what is in it.
};

}  // namespace pitwall
