#pragma once

#include <cstddef>
#include <cstdint>

namespace pitwall {

/// Whether the server has room for a paced match. Matches are priced in the solver's units of work
/// for a frame, and what a unit costs on this host is measured from those that run. No clock and no
/// lock.
class TickBudget {
 public:
  /// A seat's sockets, receipts and records, as if they were the solver's work.
  static constexpr double work_per_seat = 150;
  /// The share of a core that a unit in each frame takes, until that has been measured: 40 ns, 60
  /// times a second.
  static constexpr double first_unit_cost = 40e-9 * 60;
  /// The share of a core that a server may spend on waking up, however few matches it has.
  static constexpr double max_fixed_cost = 0.02;

  /// The 2 s from the first green light that a match is priced by.
  static constexpr std::uint32_t start_frames = 2 * 60;

  static constexpr double price(double work_per_frame, std::size_t seats) {
    return work_per_frame + work_per_seat * static_cast<double>(seats);
  }

  /// `limit` is a share of the time of `threads` cores, or 0 for none.
  TickBudget(std::size_t threads, double limit)
      : limit_(limit), threads_(static_cast<double>(threads)) {}

  /// `share` is how busy the server was in the last `elapsed_s`.
  void measure(double share, double elapsed_s);
  /// An empty server has room for any match.
  [[nodiscard]] bool has_room(double price) const;

  /// One match's part.
  struct Booking {
    double expected = 0;  ///< Its price; more than 0.
    double running = 0;   ///< What it takes now.

    /// A match is priced by its start, where the cars crowd. Past that it is charged what it takes.
    [[nodiscard]] Booking after(std::uint32_t frames_raced, double takes) const {
      return {frames_raced < start_frames ? expected : takes, takes};
    }
  };
  /// From or to an empty booking for a match that comes or goes.
  void change(const Booking& from, const Booking& to);

  [[nodiscard]] double load() const { return recent_load_; }

 private:
  double limit_;
  double threads_;
  double unit_cost_ = first_unit_cost / threads_;
  int matches_ = 0;
  Booking total_;
  // These two are smoothed alike, so their ratio holds while matches come and go.
  double recent_load_ = 0;
  double recent_running_ = 0;
};

}  // namespace pitwall
