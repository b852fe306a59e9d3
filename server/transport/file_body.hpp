#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// A request's body that stays on disk: a file, up to the size that it had when it was opened.
class FileBody {
 public:
  static Result<FileBody> open(const std::filesystem::path& path);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Fills the front of `room`, and gives that part. It is empty only at the end.
  [[nodiscard]] Result<std::span<char>> read(std::uint64_t offset, std::span<char> room) const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<std::FILE> file_;
  std::uint64_t size_ = 0;
};

}  // namespace pitwall
