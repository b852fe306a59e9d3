#include "server/storage/input_journal.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace pitwall {

struct InputJournal::File {
  std::filesystem::path path;
  Descriptor descriptor;
  std::error_code error;

  void append(ByteView bytes) {
    if (error) return;
    if (!descriptor) descriptor = Descriptor(path, O_WRONLY | O_CREAT | O_EXCL);
    error = descriptor ? Disk().write(descriptor, bytes) : last_system_error();
  }

  void remove() {
    if (descriptor) ::unlink(path.c_str());
    descriptor = {};
  }
};

InputJournal::InputJournal(WorkerPool& writer, std::filesystem::path path)
    : writer_(writer), file_(std::make_shared<File>(File{std::move(path)})) {}

void InputJournal::append(const JournalEntry& entry, Written written) {
  if (!file_) return;
  Bytes bytes;
  append_journal_entry(bytes, entry);
  writer_.post(
      0, [file = file_, bytes = std::move(bytes)] { file->append(bytes); },
      [file = file_, written = std::move(written)] { written(file->error); });
}

void InputJournal::discard() {
  if (file_) writer_.post(0, [file = std::move(file_)] { file->remove(); });
}

}  // namespace pitwall
