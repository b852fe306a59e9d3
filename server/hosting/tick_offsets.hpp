#pragma once

#include <algorithm>
#include <vector>

namespace pitwall {

/// Spreads the matches of one thread over a frame's period, so that they seldom wait for each
/// other.
class TickOffsets {
 public:
  /// The lowest number that is free.
  std::size_t take() {
    const auto number =
        static_cast<std::size_t>(std::find(taken_.begin(), taken_.end(), false) - taken_.begin());
    taken_.resize(std::max(taken_.size(), number + 1));
    taken_[number] = true;
    return number;
  }
  void release(std::size_t number) { taken_[number] = false; }

  /// 0, 1/2, 1/4, 3/4, 1/8 and so on: each halves one of the widest gaps that those before it left.
  static double share_of_period(std::size_t number) {
    return number == 0 ? 0 : (static_cast<double>(number % 2) + share_of_period(number / 2)) / 2;
  }

 private:
  std::vector<bool> taken_;
};

}  // namespace pitwall
