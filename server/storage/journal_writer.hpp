#pragma once

#include "protocol/journal.hpp"
#include "server/base/worker_pool.hpp"
#include "server/storage/disk.hpp"

namespace pitwall {

/// One file of a match's journal. `writer` appends to it with no fsync, so a record outlives the
/// process but not the host. No call waits for the disk. Use it on one thread.
class JournalWriter {
 public:
  using Written = std::function<void(std::error_code)>;

  /// `writer` has one thread. A file that is seldom written does not `stay_open`.
  JournalWriter(WorkerPool& writer, std::filesystem::path path, bool stay_open);

  /// `written` runs on the writer's thread. After one failure, every later record fails.
  void append(JournalRecord record, Written written);
  /// The same, for all that has been asked so far.
  void flush(Written written);
  /// Deletes a file when the writer comes to it.
  void remove(std::filesystem::path path);

 private:
  struct File;

  WorkerPool& writer_;
  std::shared_ptr<File> file_;  ///< Only the writer touches what is in it.
};

}  // namespace pitwall
