#include "server/cli/results.hpp"

#include <fmt/format.h>

#include "server/base/console.hpp"
#include "server/base/text.hpp"

namespace pitwall::cli {

namespace {

std::string rank_text(std::uint8_t rank) {
  return rank == Standing::unranked ? "-" : std::to_string(rank);
}

}  // namespace

std::string short_hash(const ContentRef& content) { return to_hex(content.id).substr(0, 16); }

std::string results_table(std::span<const Standing> standings,
                          std::span<const std::string> car_names,
                          std::span<const SeatSetup> seats) {
  std::vector<std::vector<std::string>> rows{
      {"rank", "seat", "car", "status", "time", "respawns", "points", "car sha256"}};
  for (const Standing& standing : standings) {
    rows.push_back({rank_text(standing.rank), std::to_string(standing.seat),
                    printable(car_names[standing.seat]), std::string(status_name(standing.status)),
                    standing.time_s
                        ? fmt::format("{:.3f} s", *standing.time_s)
                        : fmt::format("at {:.0f}%", std::floor(100 * standing.progress)),
                    std::to_string(standing.respawns), std::to_string(standing.points),
                    short_hash(seats[standing.seat].car)});
    if (standing.team.empty()) continue;
    rows.back().insert(rows.back().end(), {printable(standing.team), rank_text(standing.team_rank),
                                           std::to_string(standing.team_points)});
  }
  if (rows.back().size() > rows.front().size()) {
    rows.front().insert(rows.front().end(), {"team", "team rank", "team points"});
  }
  return format_table(rows);
}

}  // namespace pitwall::cli
