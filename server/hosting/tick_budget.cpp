#include "server/hosting/tick_budget.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall {

void TickBudget::measure(double share, double elapsed_s) {
  constexpr double memory_s = 2;
  // With less, noise in the load would decide.
  constexpr double least_work_to_judge = 2000;
  const double weight = 1 - std::exp(-elapsed_s / memory_s);
  recent_load_ += weight * (share - recent_load_);
  recent_running_ += weight * (total_.running - recent_running_);
  if (recent_running_ < least_work_to_judge) return;
  // The load of a few matches is mostly fixed costs, which further ones do not pay again. So the
  // first guess stands for as long as the load allows it.
  const double least_load = recent_load_ - max_fixed_cost / threads_;
  unit_cost_ = std::clamp(first_unit_cost / threads_, least_load / recent_running_,
                          recent_load_ / recent_running_);
}

bool TickBudget::has_room(double price) const {
  const double unmeasured = total_.expected + price - recent_running_;
  return limit_ == 0 || matches_ == 0 || recent_load_ + unmeasured * unit_cost_ <= limit_;
}

void TickBudget::change(const Booking& from, const Booking& to) {
  matches_ += (to.expected > 0 ? 1 : 0) - (from.expected > 0 ? 1 : 0);
  // A race may grow costlier than its start, or than the cars that its order named.
  total_.expected += std::max(to.expected, to.running) - std::max(from.expected, from.running);
  total_.running += to.running - from.running;
}

}  // namespace pitwall
