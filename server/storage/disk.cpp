#include "server/storage/disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace pitwall {

Descriptor::Descriptor(const std::filesystem::path& path, int flags, unsigned mode)
    : number_(::open(path.c_str(), flags | O_CLOEXEC, mode)) {}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

// Where the file system has no locks, nobody can hold one.
bool Descriptor::try_lock() const {
  return ::flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void Descriptor::unlock() const { ::flock(number_, LOCK_UN); }

std::error_code last_system_error() { return {errno, std::generic_category()}; }

// The lock that asks is a shared one, so that two who ask at once do not see each other.
bool is_locked(const std::filesystem::path& file) {
  const Descriptor opened(file, O_RDONLY | O_NONBLOCK);
  if (!opened) return errno != ENOENT && errno != ENAMETOOLONG;
  return ::flock(opened.number(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool may_exist(const std::filesystem::path& path) {
  std::error_code error;
  return exists(path, error) || (error && error != std::errc::filename_too_long);
}

Descriptor create_locked(const std::filesystem::path& path, std::string_view text) {
  const std::string draft = path.string() + ".new";
  Descriptor file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  if (!file) return file;
  std::ignore = file.try_lock();
  const Bytes bytes(text.begin(), text.end());
  ByteView rest = bytes;
  if (Disk().write(file, rest) && ::ftruncate(file.number(), 0) != 0) return {};
  return ::rename(draft.c_str(), path.c_str()) == 0 ? std::move(file) : Descriptor();
}

std::vector<std::filesystem::path> paths_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error), end; !error && each != end;
       each.increment(error)) {
    paths.push_back(each->path());
  }
  return paths;
}

void remove_if_stale(const std::filesystem::path& file) {
  const auto limit = std::filesystem::file_time_type::clock::now() - std::chrono::days(7);
  std::error_code error;
  if (last_write_time(file, error) < limit && !error) remove(file, error);
}

std::error_code Disk::write(const Descriptor& file, ByteView& bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return last_system_error();
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
  return {};
}

std::error_code Disk::sync(const Descriptor& file) {
  return ::fsync(file.number()) == 0 ? std::error_code() : last_system_error();
}

std::error_code Disk::store(const Descriptor& file, ByteView bytes) {
  const std::error_code error = write(file, bytes);
  return error ? error : sync(file);
}

std::error_code Disk::sync_folder(const std::filesystem::path& folder) {
  const Descriptor opened(folder.empty() ? "." : folder, O_RDONLY | O_DIRECTORY);
  const std::error_code error = opened ? sync(opened) : last_system_error();
  // Some file systems refuse to be asked.
  return error == std::errc::invalid_argument ? std::error_code() : error;
}

}  // namespace pitwall
