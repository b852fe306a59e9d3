#include "server/base/spare_time.hpp"

#include <algorithm>
#include <ctime>
#include <thread>
#include <utility>

#include "server/base/loop.hpp"

namespace pitwall {
namespace {

constexpr Duration spare_slice = std::chrono::milliseconds(2);
/// The kernel's own period, after which it forgets too.
constexpr Duration longest_rest = std::chrono::milliseconds(100);

}  // namespace

void SpareTime::give_way() {
  thread_local Instant slice_end;
  if (!enforced_ || clock_now() < slice_end) return;
  const Instant limit = clock_now() + longest_rest;
  for (Duration rest = debt(); rest > Duration() && clock_now() < limit; rest = debt()) {
    std::this_thread::sleep_until(std::min(clock_now() + rest, limit));
  }
  slice_end = clock_now() + spare_slice;
}

Duration SpareTime::debt() {
  const std::lock_guard lock(mutex_);
  const Instant now = clock_now();
  const double cpu_s = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  debt_s_ += (cpu_s - std::exchange(last_cpu_s_, cpu_s)) / *cores_;
  debt_s_ -= to_seconds(now - std::exchange(last_look_, now));
  debt_s_ = std::clamp(debt_s_, -to_seconds(spare_slice), to_seconds(longest_rest));
  return from_seconds(debt_s_);
}

}  // namespace pitwall
