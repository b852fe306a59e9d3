#include "server/storage/live_replay_file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace pitwall {

std::error_code LiveReplayFile::claim() {
  if (claimed_) return {};
  const std::error_code error = ledger_.claim(id_);
  claimed_ = !error;
  return error;
}

std::error_code LiveReplayFile::go_on(const SigningKey& key, ByteView replay) {
  claimed_ = true;
  ::unlink(folder_.draft(id_).c_str());
  if (replay.empty()) return {};
  const ReplayReader::SoundPart sound = ReplayReader::open(replay)->sound_part();
  file_ = Descriptor(folder_.replay(id_), O_WRONLY | O_APPEND);
  if (!file_ || ::ftruncate(file_.number(), static_cast<off_t>(sound.size)) != 0)
    return last_system_error();
  std::ignore = file_.try_lock();
  writer_ = ReplayWriter(key, replay, sound);
  published_ = true;
  return {};
}

std::size_t LiveReplayFile::add(const ReplayRecord& record) {
  const Bytes bytes = writer_.write({&record, 1});
  unwritten_.insert(unwritten_.end(), bytes.begin(), bytes.end());
  return bytes.size();
}

std::error_code LiveReplayFile::flush() {
  if (unwritten_.empty()) return {};
  if (!file_) {
    file_ = Descriptor(folder_.draft(id_), O_WRONLY | O_CREAT | O_EXCL);
    if (!file_) return last_system_error();
    std::ignore = file_.try_lock();
  }
  ByteView rest = unwritten_;
  const std::error_code error = disk_.write(file_, rest);
  unwritten_ = Bytes(rest.begin(), rest.end());
  return error;
}

std::error_code LiveReplayFile::publish() {
  if (published_ || !file_) return {};
  std::error_code error;
  if (exists(folder_.replay(id_), error)) return make_error_code(std::errc::file_exists);
  if (!error) rename(folder_.draft(id_), folder_.replay(id_), error);
  published_ = !error;
  return error;
}

std::error_code LiveReplayFile::sync() {
  if (!file_) return {};
  std::error_code error = disk_.sync(file_);
  // Writes to a file that somebody has deleted succeed, and store nothing.
  if (!error) std::ignore = file_size(folder_.replay(id_), error);
  if (!error) error = disk_.sync_folder(folder_.root());
  file_.unlock();
  return error;
}

}  // namespace pitwall
