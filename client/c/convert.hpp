#pragma once

#include "client/collision_watch.hpp"
#include "client/drawing/vectors.hpp"
#include "pitwall/c/collisions.h"
#include "pitwall/protocol/match.hpp"

// The simulation's values as the ABI gives them.
namespace pitwall::abi {

PitwallEvent to_c(std::uint32_t frame, const RaceEvent& event, PitwallCertainty certainty);
PitwallCollision to_c(const Collision& collision);
PitwallResult result_of(const Standing& row);

/// A `PitwallCar` or a `PitwallResult`, with the fields that both take from a standing.
template <class Item>
Item from_standing(const Standing& row) {
  Item item{};
  item.time_s = row.time_s.value_or(-1);
  item.rank = row.rank;
  item.status = static_cast<std::int32_t>(row.status);
  item.laps = row.laps;
  item.progress = static_cast<float>(row.progress);
  item.respawns = row.respawns;
  item.points = row.points;
  item.team_rank = row.team_rank;
  item.team_points = row.team_points;
  return item;
}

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
