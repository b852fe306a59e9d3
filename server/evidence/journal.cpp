#include "server/evidence/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "server/ops/secrets.hpp"

namespace pitwall {

std::filesystem::path replay_path(const std::filesystem::path& folder,
                                  const std::string& match_id) {
  return folder / (match_id + ".pwr");
}

MaybeError prepare_replay_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return Error{folder.string(), "cannot make the folder: " + error.message()};
  const std::filesystem::path probe = folder / (".probe-" + random_hex(4));
  const MaybeError failure = Journal(probe).append({});
  std::filesystem::remove(probe, error);
  if (failure) return Error{folder.string(), failure->cause};
  return std::nullopt;
}

Journal::~Journal() {
  if (file_ >= 0) ::close(file_);
}

Error Journal::failure(const char* what) const {
  const std::string cause = std::generic_category().message(errno);
  return {path_.string(), std::string(what) + ": " + cause};
}

MaybeError Journal::append(std::span<const ReplayRecord> records) {
  const Bytes bytes = writer_.write(records);
  unwritten_.insert(unwritten_.end(), bytes.begin(), bytes.end());
  return flush();
}

MaybeError Journal::flush() {
  if (file_ < 0) file_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
  if (file_ < 0) return failure("cannot create a replay");
  while (!unwritten_.empty()) {
    const ssize_t written = ::write(file_, unwritten_.data(), unwritten_.size());
    if (written < 0 && errno != EINTR) return failure("cannot write a replay");
    if (written > 0) unwritten_.erase(unwritten_.begin(), unwritten_.begin() + written);
  }
  unwritten_.shrink_to_fit();
  return std::nullopt;
}

MaybeError Journal::seal() {
  if (MaybeError error = flush()) return error;
  if (::fsync(file_) != 0) return failure("cannot store a replay");
  // A new file's name is on the disk only once its folder is. Some file systems refuse to be asked.
  const int folder = ::open(path_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder >= 0) {
    ::fsync(folder);
    ::close(folder);
  }
  return std::nullopt;
}

}  // namespace pitwall
