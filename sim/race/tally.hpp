#pragma once

#include <array>
#include <span>
#include <vector>

#include "pitwall/sim/race.hpp"
#include "sim/math/bytes.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {

/// What one car carries from round to round.
struct Tally {
  std::uint32_t points = 0;
  double time_s = 0;  ///< A round that it did not finish counts as the time limit.
  std::uint32_t respawns = 0;
  double damage_dealt_j = 0;
  bool left = false;  ///< Its player has quit, so it starts no more rounds.
  std::array<std::uint8_t, race_count("RACE_MAX_ROUNDS")> ranks{};

  template <class Io, class Self>
  static void transfer(Io& io, Self& tally) {
    PITWALL_FIELDS(io, tally.points, tally.time_s, tally.respawns, tally.damage_dealt_j,
                   tally.left);
    for (auto& rank : tally.ranks) PITWALL_FIELDS(io, rank);
  }

  /// Takes in its standing in a round that has ended.
  void bank(const Standing& standing, std::uint32_t round, double time_limit_s);
  /// Adds the earlier rounds to its standing in this one.
  void add_to(Standing& standing, std::uint32_t round) const;
};

/// Sets each `rank`, and keeps the order.
void rank_standings(std::span<Standing> standings);

}  // namespace pitwall
