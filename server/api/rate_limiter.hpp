#pragma once

#include <algorithm>

#include "server/base/duration.hpp"

namespace pitwall {

/// A token bucket, which starts full.
class RateLimiter {
 public:
  RateLimiter(double per_second, double burst)
      : per_second_(per_second), burst_(burst), tokens_(burst) {}

  [[nodiscard]] bool take(Instant now) {
    tokens_ = std::min(burst_, tokens_ + per_second_ * to_seconds(now - filled_));
    filled_ = now;
    if (tokens_ < 1) return false;
    --tokens_;
    return true;
  }

 private:
  double per_second_;
  double burst_;
  double tokens_;
  Instant filled_{};
};

}  // namespace pitwall
