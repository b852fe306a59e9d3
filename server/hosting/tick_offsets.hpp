#pragma once

#include <algorithm>
#include <vector>

namespace pitwall {

/// Spreads the matches of one clock over a frame's period in groups. A group shares one wake-up,
/// and is small enough to end within the time slice of the clock, which would else be preempted.
class TickOffsets {
 public:
  static constexpr std::size_t matches_per_group = 4;

  /// The lowest number that is free.
  std::size_t take() {
    const auto number =
        static_cast<std::size_t>(std::find(taken_.begin(), taken_.end(), false) - taken_.begin());
    taken_.resize(std::max(taken_.size(), number + 1));
    taken_[number] = true;
    return number;
  }
  void release(std::size_t number) { taken_[number] = false; }
  [[nodiscard]] std::ptrdiff_t count() const { return std::ranges::count(taken_, true); }

  /// Where in each period the match with that number ticks, from 0 to 1.
  static double offset_of(std::size_t number) {
    return share_of_period(number / matches_per_group);
  }

 private:
  /// 0, 1/2, 1/4, 3/4, 1/8 and so on: each halves one of the widest gaps that those before it left.
  static double share_of_period(std::size_t number) {
    return number == 0 ? 0 : (static_cast<double>(number % 2) + share_of_period(number / 2)) / 2;
  }

  std::vector<bool> taken_;
};

}  // namespace pitwall
