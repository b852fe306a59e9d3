#pragma once

#include <span>
#include <string>

#include "pitwall/sim/race.hpp"
#include "server/content/json_writer.hpp"

namespace pitwall::cli {

/// `car_names` is by seat.
JsonArray results_json(std::span<const Standing> standings, std::span<const std::string> car_names);
std::string results_table(std::span<const Standing> standings,
                          std::span<const std::string> car_names);
std::vector<std::string> car_names(const RaceSetup& setup);

}  // namespace pitwall::cli
