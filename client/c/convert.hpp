#pragma once

#include "client/drawing/vectors.hpp"
#include "pitwall/c/client.h"
#include "pitwall/protocol/match.hpp"

// The simulation's values as the ABI gives them.
namespace pitwall::abi {

PitwallEvent to_c(std::uint32_t frame, const RaceEvent& event, PitwallCertainty certainty);

PitwallResult result_of(const Standing& row);

/// Of an `AppliedInput` or a `RecordedInput`.
template <class Applied>
PitwallInput to_c(const Applied& applied, Effect effect) {
  return {.frame = applied.frame,
          .asked_frame = applied.asked_frame,
          .seat = applied.input.seat,
          .action = static_cast<std::int32_t>(applied.input.action),
          .skill = static_cast<std::int32_t>(applied.input.skill),
          .effect = static_cast<std::int32_t>(effect)};
}

}  // namespace pitwall::abi
