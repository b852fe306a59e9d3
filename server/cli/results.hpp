#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/storage/reports.hpp"

namespace pitwall::cli {

/// Enough of its SHA-256 for people to tell two cars or tracks of one name apart.
std::string short_hash(const ContentRef& content);

/// `car_names` and `seats` are by seat.
std::string results_table(std::span<const Standing> standings,
                          std::span<const std::string> car_names, std::span<const SeatSetup> seats);

}  // namespace pitwall::cli
