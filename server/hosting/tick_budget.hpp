#pragma once

#include <cstddef>

namespace pitwall {

/// Whether the server has room for a paced match. Matches are priced in the solver's units of work
/// for a frame, and what a unit costs on this host is measured from those that run. No clock and no
/// lock.
class TickBudget {
 public:
  /// A seat's sockets, receipts and records, as if they were the solver's work.
  static constexpr double work_per_seat = 150;
  /// The share of a core that a unit in each frame takes, until that has been measured.
  static constexpr double first_unit_cost = 4e-6;

  static constexpr double price(double work_per_frame, std::size_t seats) {
    return work_per_frame + work_per_seat * static_cast<double>(seats);
  }

  /// `limit` is a share of the time of `threads` cores, or 0 for none.
  TickBudget(std::size_t threads, double limit)
      : limit_(limit), unit_cost_(first_unit_cost / static_cast<double>(threads)) {}

  /// `share` is how busy the server was in the last `elapsed_s`.
  void measure(double share, double elapsed_s);
  /// An empty server has room for any match.
  [[nodiscard]] bool has_room(double price) const;

  /// One match's part.
  struct Booking {
    double expected = 0;  ///< Its price; more than 0.
    double running = 0;   ///< What it takes now.
  };
  /// From or to an empty booking for a match that comes or goes.
  void change(const Booking& from, const Booking& to);

  [[nodiscard]] double load() const { return recent_load_; }

 private:
  double limit_;
  double unit_cost_;
  int matches_ = 0;
  Booking total_;
  // These two are smoothed alike, so their ratio holds while matches come and go.
  double recent_load_ = 0;
  double recent_running_ = 0;
};

}  // namespace pitwall
