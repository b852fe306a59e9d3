#pragma once

#include <chrono>
#include <string>

namespace pitwall::cli {

/// One line on stderr, drawn over itself. It appears only once the work has taken a moment.
class ProgressBar {
 public:
  /// Unless `forced`, it is drawn only on a terminal.
  explicit ProgressBar(bool forced);
  ~ProgressBar() { clear(); }

  /// `share` is from 0 to 1.
  void show(double share, const std::string& label);
  /// Call before printing anything else.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool forced_;
  bool enabled_;
  Clock::time_point began_ = Clock::now();
  std::size_t drawn_ = 0;
};

}  // namespace pitwall::cli
