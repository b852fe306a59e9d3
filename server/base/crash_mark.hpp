#pragma once

#include <filesystem>

namespace pitwall {

/// If this thread faults or aborts while one lives, the file gains a byte before the process dies.
/// A signal that another process sends adds none. `file` must outlive it.
class CrashMark {
 public:
  explicit CrashMark(const std::filesystem::path& file);
  ~CrashMark();
  CrashMark(const CrashMark&) = delete;
  CrashMark& operator=(const CrashMark&) = delete;

  static std::uintmax_t count(const std::filesystem::path& file);
};

}  // namespace pitwall
