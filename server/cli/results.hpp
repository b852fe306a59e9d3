#pragma once

#include <span>
#include <string>
#include <vector>

#include "pitwall/sim/race.hpp"

namespace pitwall::cli {

/// `car_names` is by seat.
std::string results_table(std::span<const Standing> standings,
                          std::span<const std::string> car_names);
std::vector<std::string> car_names(const RaceSetup& setup);

}  // namespace pitwall::cli
