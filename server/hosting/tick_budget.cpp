#include "server/hosting/tick_budget.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall {

void TickBudget::measure(std::span<const double> shares, double elapsed_s) {
  constexpr double memory_s = 2;
  // With fewer, a thread's fixed costs would be charged to them.
  constexpr double fewest_seats_to_judge = 4;
  const double weight = 1 - std::exp(-elapsed_s / memory_s);
  double total_load = 0;
  double total_running = 0;
  for (std::size_t i = 0; i < threads_.size(); ++i) {
    Thread& thread = threads_[i];
    thread.recent_load += weight * (shares[i] - thread.recent_load);
    thread.recent_running += weight * (static_cast<double>(thread.running) - thread.recent_running);
    total_load += thread.recent_load;
    total_running += thread.recent_running;
  }
  if (total_running >= fewest_seats_to_judge) seat_cost_ = total_load / total_running;
}

double TickBudget::expected_load(const Thread& thread) const {
  const double unmeasured_seats = static_cast<double>(thread.booked) - thread.recent_running;
  return thread.booked == 0 ? 0 : std::max(thread.recent_load + unmeasured_seats * seat_cost_, 0.0);
}

std::optional<std::size_t> TickBudget::find_room(std::size_t seats) const {
  const auto best = std::ranges::min_element(threads_, {}, [this](const Thread& thread) {
    return std::pair(expected_load(thread), thread.booked);
  });
  const double load_with_it = expected_load(*best) + static_cast<double>(seats) * seat_cost_;
  if (limit_ > 0 && best->booked > 0 && load_with_it > limit_) return std::nullopt;
  return best - threads_.begin();
}

void TickBudget::release(std::size_t thread, std::size_t seats, bool started) {
  threads_[thread].booked -= seats;
  if (started) threads_[thread].running -= seats;
}

double TickBudget::load() const {
  double total = 0;
  for (const Thread& thread : threads_) total += thread.recent_load;
  return total / static_cast<double>(threads_.size());
}

}  // namespace pitwall
