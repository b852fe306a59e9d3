#pragma once

#include <string_view>

#include "pitwall/sim/car.hpp"

// A car that a player sends as JSON.
namespace pitwall {

inline constexpr std::size_t max_car_json_bytes = 256 << 10;

struct SentCar {
  CarSpec car;
  MaybeError past_limits;  ///< The race limit that it breaks, whatever the class.
};

/// Tells a car's JSON from a baked car.
bool is_json_text(std::string_view bytes);

/// Nothing in `json` can open a file. It may be slow.
Result<SentCar> read_sent_car(std::string_view json);

}  // namespace pitwall
