#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace pitwall {

/// Which paced thread has room for a match. A match costs nothing until it runs, so what lobbies
/// will cost is reckoned from what a running seat costs now. No clock and no lock.
class TickBudget {
 public:
  /// Until one has been measured: 50 eight-car matches in 80% of a core.
  static constexpr double first_seat_cost = 0.002;

  /// `limit` is a share of a thread's time, or 0 for none.
  TickBudget(std::size_t threads, double limit) : threads_(threads), limit_(limit) {}

  /// `shares` is how much of the last `elapsed_s` each thread was busy.
  void measure(std::span<const double> shares, double elapsed_s);

  /// The thread that would be least busy, unless it would pass the limit. An empty one has room.
  [[nodiscard]] std::optional<std::size_t> find_room(std::size_t seats) const;
  void book(std::size_t thread, std::size_t seats) { threads_[thread].booked += seats; }
  void start(std::size_t thread, std::size_t seats) { threads_[thread].running += seats; }
  void release(std::size_t thread, std::size_t seats, bool started);

  /// Measured, as the mean of the threads.
  [[nodiscard]] double load() const;

 private:
  struct Thread {
    std::size_t booked = 0;
    std::size_t running = 0;
    // These two are smoothed alike, so their ratio holds while matches come and go.
    double recent_load = 0;
    double recent_running = 0;
  };

  [[nodiscard]] double expected_load(const Thread& thread) const;

  std::vector<Thread> threads_;
  double limit_;
  double seat_cost_ = first_seat_cost;
};

}  // namespace pitwall
