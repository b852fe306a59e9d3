#include "sim/race/scoring.hpp"

#include <algorithm>

namespace pitwall {
namespace {

std::uint32_t points_for(std::uint32_t rank, std::size_t cars, const Rules& rules) {
  if (rules.points.empty()) return static_cast<std::uint32_t>(cars) + 1 - rank;
  return rank <= rules.points.size() ? rules.points[rank - 1] : 0;
}

}  // namespace

void award_points(std::span<Standing> round, const Rules& rules) {
  for (Standing& standing : round) {
    if (standing.time_s) standing.points = points_for(standing.rank, round.size(), rules);
  }
}

void rank_teams(std::span<Standing> standings, const Rules& rules) {
  // Less is better: by points, and then by the team's best car.
  using Merit = std::pair<std::int64_t, std::uint8_t>;
  std::array<std::optional<Merit>, max_race_seats> teams;
  if (rules.teams.empty()) return;
  for (const Standing& standing : standings) {
    std::optional<Merit>& team = teams[*rules.team_of(standing.seat)];
    const auto [points, best] = team.value_or(Merit{0, standing.rank});
    team = Merit{points - standing.points, std::min(best, standing.rank)};
  }
  for (Standing& standing : standings) {
    const std::uint8_t team = *rules.team_of(standing.seat);
    const Merit own = *teams[team];
    standing.team = rules.teams[team].name;
    const auto ahead =
        std::ranges::count_if(teams, [&](const auto& other) { return other && *other < own; });
    standing.team_points = static_cast<std::uint32_t>(-own.first);
    if (standing.rank != Standing::unranked) {
      standing.team_rank = static_cast<std::uint8_t>(1 + ahead);
    }
  }
}

bool is_decided(std::span<const Standing> standings, std::span<const Tally> tallies,
                std::uint32_t rounds_left, const Rules& rules) {
  struct Side {
    std::uint32_t points = 0;
    std::uint32_t still_to_win = 0;
  };
  std::array<Side, max_race_seats> sides;
  for (std::size_t i = 0; i < standings.size(); ++i) {
    Side& side = sides[rules.team_of(standings[i].seat).value_or(standings[i].seat)];
    side.points += standings[i].points;
    // Team mates can share first place in a dead heat.
    if (!tallies[i].left) side.still_to_win += rounds_left * points_for(1, standings.size(), rules);
  }
  const Side& leader = *std::ranges::max_element(sides, {}, &Side::points);
  return std::ranges::all_of(sides, [&](const Side& side) {
    return &side == &leader || side.points + side.still_to_win < leader.points;
  });
}

}  // namespace pitwall
