#include "server/storage/journal_writer.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace pitwall {

struct JournalWriter::File {
  std::filesystem::path path;
  bool stay_open = false;
  Descriptor descriptor;
  std::error_code error;

  void append(const JournalRecord& record) {
    if (error) return;
    Bytes bytes;
    append_journal_record(bytes, record);
    ByteView rest = bytes;
    if (!descriptor) descriptor = Descriptor(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    error = descriptor ? Disk().write(descriptor, rest) : last_system_error();
    if (!stay_open) descriptor = {};
  }
};

JournalWriter::JournalWriter(WorkerPool& writer, std::filesystem::path path, bool stay_open)
    : writer_(writer), file_(std::make_shared<File>(File{std::move(path), stay_open})) {}

void JournalWriter::append(JournalRecord record, Written written) {
  writer_.post(
      0, [file = file_, record = std::move(record)] { file->append(record); },
      [file = file_, written = std::move(written)] { written(file->error); });
}

void JournalWriter::flush(Written written) {
  writer_.post(0, [] {}, [file = file_, written = std::move(written)] { written(file->error); });
}

void JournalWriter::remove(std::filesystem::path path) {
  writer_.post(0, [file = file_, path = std::move(path)] {
    ::unlink(path.c_str());
    if (path == file->path) file->descriptor = {};
  });
}

}  // namespace pitwall
