#pragma once

#include <initializer_list>
#include <string>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// One figure of a car or a track, and the range that a race allows it.
struct RaceLimit {
  std::string field;
  std::string what;
  double value;
  double least;
  double most;
  std::string hint_if_huge;
};

/// For a limit that has only a least.
inline constexpr double no_most = 1e300;

/// To four decimal places.
std::string limit_figure(double value);

MaybeError first_broken_limit(std::initializer_list<RaceLimit> limits,
                              const std::string& who = "a race");

}  // namespace pitwall
