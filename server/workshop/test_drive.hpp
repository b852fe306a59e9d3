#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pitwall/sim/race.hpp"

namespace pitwall::cli {

/// Where a car needed a respawn, or its race ended short of the line.
struct Mishap {
  std::string_view kind;  ///< A respawn's event name, `disabled` or `out_of_time`.
  double distance = 0;    ///< Along the route.
  std::size_t point = 0;  ///< The last route point before it.
  Vec3 position;
};

/// One lap by one car, alone and with no inputs, under the rules of a race.
struct TestDrive {
  std::optional<double> time_s;   ///< Only if it reached the line with no mishap.
  std::uint32_t flips = 0;        ///< Times that it tipped past 90 deg from the road's normal.
  std::uint32_t turn_rounds = 0;  ///< Times that its nose turned past 90 deg from the route.
  std::vector<Mishap> mishaps;    ///< The drive is given up after a few.
};

Result<TestDrive> test_drive(const TrackSpec& track, const CarSpec& car, std::uint64_t seed,
                             const Rules& rules = {});

}  // namespace pitwall::cli
