#include <algorithm>
#include <utility>

#include "sim/race/racer.hpp"

namespace pitwall {
namespace {

/// Less is better: finishers by time, then those still running, out and gone, each by progress.
std::pair<int, double> standing_merit(const Standing& standing) {
  if (standing.time_s) return {-1, *standing.time_s};
  return {static_cast<int>(standing.status), -standing.progress};
}

}  // namespace

std::string_view status_name(RacerStatus status) {
  constexpr std::array<std::string_view, 4> names{"running", "finished", "disabled", "quit"};
  return names[static_cast<std::size_t>(status)];
}

std::string_view event_name(RaceEvent::Kind kind) {
  constexpr std::array<std::string_view, 7> names{"lap",      "finish",    "quit", "fell",
                                                  "upturned", "wrong_way", "stuck"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<Standing> rank_racers(std::span<const Racer> racers,
                                  std::span<const std::uint8_t> seats,
                                  const Checkpoints& checkpoints) {
  const double race_length = checkpoints.distance_to(checkpoints.finish());
  std::vector<Standing> standings;
  standings.reserve(racers.size());
  for (std::size_t i = 0; i < racers.size(); ++i) {
    const Racer& racer = racers[i];
    standings.push_back({
        .seat = seats[i],
        .status = racer.status,
        .time_s =
            racer.status == RacerStatus::finished ? std::optional(racer.time_s) : std::nullopt,
        .laps = racer.best_checkpoint / checkpoints.per_lap(),
        .progress = std::clamp(racer.progress.distance / race_length, 0.0, 1.0),
        .respawns = racer.respawns,
    });
  }
  for (Standing& standing : standings) {
    const auto is_ahead = [&](const Standing& other) {
      return standing_merit(other) < standing_merit(standing);
    };
    standing.rank = static_cast<std::uint8_t>(1 + std::ranges::count_if(standings, is_ahead));
  }
  std::ranges::sort(standings, {}, [](const Standing& s) { return std::pair(s.rank, s.seat); });
  return standings;
}

}  // namespace pitwall
