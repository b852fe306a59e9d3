#pragma once

#include <deque>

#include "protocol/journal.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

/// What one seat has asked for and no frame has yet taken. Each input acts once, in the order sent.
class InputQueue {
 public:
  static constexpr std::uint32_t max_frames_ahead = 10 * frames_per_second;
  static constexpr std::size_t max_waiting = 128;
  /// A seat may save up this long's worth of presses.
  static constexpr double burst_s = 2;

  struct Waiting {
    AskedInput asked;
    InputArrival arrival;
  };

  explicit InputQueue(std::uint32_t presses_per_s)
      : presses_per_s_(presses_per_s), allowance_(burst_s * presses_per_s) {}

  /// Takes input number `next_sequence()`, and spends that number even if it refuses. `open_for` is
  /// how long the open frame has been so, which is long if the server has stalled.
  std::optional<RefusalReason> push(const AskedInput& input, bool own_seat,
                                    std::uint32_t open_frame, Duration open_for);
  /// One that an earlier process took. If it `acted`, it does not wait.
  void restore(const TakenInput& input, bool acted);
  static InputArrival arrival_at(std::uint32_t open_frame, Duration open_for);
  /// The next input that `frame` runs with, if there is one.
  std::optional<Waiting> pop(std::uint32_t frame);
  void refill(Duration frame_took);

  [[nodiscard]] std::uint32_t next_sequence() const { return next_sequence_; }
  /// No input before this one is still to act.
  [[nodiscard]] std::uint32_t next_applied() const;

 private:
  std::deque<Waiting> waiting_;
  std::uint32_t next_sequence_ = 0;
  double presses_per_s_;
  double allowance_;
  SkillSet pressed_ = 0;
};

}  // namespace pitwall
