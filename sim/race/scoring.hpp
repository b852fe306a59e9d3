#pragma once

#include <span>

#include "pitwall/sim/race.hpp"
#include "sim/race/tally.hpp"

namespace pitwall {

/// Gives the ranked standings of one round their points.
void award_points(std::span<Standing> round, const Rules& rules);

/// Fills in the team members of standings that are ranked.
void rank_teams(std::span<Standing> standings, const Rules& rules);

/// Whether no car, or no team if there are teams, can draw level with the leader in the rounds that
/// are left. `tallies` are in the order of `standings`.
bool is_decided(std::span<const Standing> standings, std::span<const Tally> tallies,
                std::uint32_t rounds_left, const Rules& rules);

}  // namespace pitwall
