#pragma once

#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "pitwall/protocol/bytes.hpp"

namespace pitwall {

/// An open file or folder.
class Descriptor {
 public:
  Descriptor() = default;
  /// `flags` and `mode` are those of open(2). If it fails, `errno` says why.
  Descriptor(const std::filesystem::path& path, int flags, unsigned mode = 0644);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }
  /// False if another holds the lock. It ends with the descriptor, or with the process.
  [[nodiscard]] bool try_lock() const;
  void unlock() const;

 private:
  int number_ = -1;
};

std::error_code last_system_error();

/// Whether any descriptor, of any process, holds the file's lock. True if the disk will not say.
bool is_locked(const std::filesystem::path& file);
/// True if the disk will not say.
bool may_exist(const std::filesystem::path& path);
/// Makes a file that nobody ever sees unlocked. It is empty if the disk has no room for `text`. If
/// it fails, `errno` says why.
Descriptor create_locked(const std::filesystem::path& path, std::string_view text = {});
/// As much as can be listed.
std::vector<std::filesystem::path> paths_in(const std::filesystem::path& folder);
/// Deletes the file if nothing has written to it for a week.
void remove_if_stale(const std::filesystem::path& file);

/// The calls at which a disk fills up or stalls, so that tests can stand in for one that does.
class Disk {
 public:
  virtual ~Disk() = default;
  /// Takes what it wrote off the front of `bytes`: all of them, unless it fails.
  virtual std::error_code write(const Descriptor& file, ByteView& bytes);
  virtual std::error_code sync(const Descriptor& file);

  /// Both of those.
  std::error_code store(const Descriptor& file, ByteView bytes);
  /// A new file's name is on the disk only once its folder is.
  std::error_code sync_folder(const std::filesystem::path& folder);
};

}  // namespace pitwall
