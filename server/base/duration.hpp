#pragma once

#include <chrono>

namespace pitwall {

using Instant = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

inline Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

inline double to_seconds(Duration time) { return std::chrono::duration<double>(time).count(); }

}  // namespace pitwall
