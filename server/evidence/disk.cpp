#include "server/evidence/disk.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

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

std::error_code last_system_error() { return {errno, std::generic_category()}; }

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
