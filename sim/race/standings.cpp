#include <algorithm>
#include <tuple>

#include "sim/race/racer.hpp"
#include "sim/race/tally.hpp"

namespace pitwall {
namespace {

/// Less is better: by points, then finishers by time, then those still running, out and gone, each
/// by progress.
std::tuple<std::int64_t, int, double> standing_merit(const Standing& standing) {
  const std::int64_t points = standing.points;
  if (standing.time_s) return {-points, -1, *standing.time_s};
  const RacerStatus status =
      standing.status == RacerStatus::out ? RacerStatus::disabled : standing.status;
  return {-points, static_cast<int>(status), -standing.progress};
}

}  // namespace

std::string_view status_name(RacerStatus status) {
  constexpr std::array names{"running", "finished", "disabled", "quit", "out"};
  return names[static_cast<std::size_t>(status)];
}

std::string_view event_name(RaceEvent::Kind kind) {
  constexpr std::array names{"lap",  "finish",   "quit",      "hit",   "broke", "disabled",
                             "fell", "upturned", "wrong_way", "stuck", "out",   "off_course"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view effect_name(Effect effect) {
  constexpr std::array names{
      "acted",      "no_such_skill", "battery_empty", "part_broken",  "race_not_started",
      "not_racing", "not_ready",     "in_the_air",    "already_held", "not_held"};
  return names[static_cast<std::size_t>(effect)];
}

double round_time(double time_s) {
  constexpr double steps = race_constant("RACE_TIMING_STEPS_PER_S");
  return std::floor(time_s * steps + 0.5) / steps;
}

void rank_standings(std::span<Standing> standings) {
  for (Standing& standing : standings) {
    const auto is_ahead = [&](const Standing& other) {
      return standing_merit(other) < standing_merit(standing);
    };
    standing.rank = static_cast<std::uint8_t>(1 + std::ranges::count_if(standings, is_ahead));
  }
}

Standing Racer::standing(std::uint8_t seat, const Checkpoints& checkpoints,
                         double allowance) const {
  const double race_length = checkpoints.distance_to(checkpoints.finish());
  return {
      .seat = seat,
      .status = status,
      .time_s = status == RacerStatus::finished ? std::optional(time_s) : std::nullopt,
      .laps = best_checkpoint / checkpoints.per_lap(),
      .progress = std::clamp((progress.distance + allowance) / race_length, 0.0, 1.0),
      .respawns = respawns,
  };
}

void rank_round(std::span<Standing> standings) {
  rank_standings(standings);
  if (std::ranges::count(standings, RacerStatus::quit, &Standing::status) ==
      std::ssize(standings)) {
    for (Standing& standing : standings) standing.rank = Standing::unranked;
  }
}

void Tally::bank(const Standing& standing, std::uint32_t round, double time_limit_s) {
  points += standing.points;
  time_s += standing.time_s.value_or(time_limit_s);
  respawns += standing.respawns;
  ranks[round] = standing.rank;
}

void Tally::add_to(Standing& standing, std::uint32_t round) const {
  standing.round_ranks.assign(ranks.begin(), ranks.begin() + round);
  standing.round_ranks.push_back(standing.rank);
  standing.points += points;
  if (standing.time_s) standing.time_s = round_time(*standing.time_s + time_s);
  standing.respawns += respawns;
  standing.damage_dealt_j = damage_dealt_j;
}

}  // namespace pitwall
