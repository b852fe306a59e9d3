#pragma once

#include <algorithm>
#include <map>

#include "server/base/duration.hpp"
#include "server/transport/quota.hpp"

namespace pitwall {

/// A token bucket for each client, and one `Quota::shares` times as large for them all.
class RateLimiter {
 public:
  RateLimiter(double per_second, double burst) : per_second_(per_second), burst_(burst) {}

  [[nodiscard]] bool take(const std::string& client, Instant now) {
    const Instant limit = now + from_seconds(burst_ / per_second_);
    const Instant all =
        std::max(all_full_at_, now) + from_seconds(1 / (per_second_ * Quota::shares));
    const Instant own = std::max(full_at_.contains(client) ? full_at_.at(client) : now, now) +
                        from_seconds(1 / per_second_);
    if (all > limit || own > limit) return false;
    std::erase_if(full_at_, [now](const auto& bucket) { return bucket.second <= now; });
    all_full_at_ = all;
    full_at_[client] = own;
    return true;
  }

 private:
  double per_second_;
  double burst_;
  // A bucket is kept as the time at which it will be full again, and is forgotten then.
  Instant all_full_at_;
  std::map<std::string, Instant> full_at_;
};

}  // namespace pitwall
