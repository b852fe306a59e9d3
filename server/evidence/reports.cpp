#include "server/evidence/reports.hpp"

namespace pitwall {

JsonArray match_results_json(std::span<const Standing> standings,
                             std::span<const std::string> car_names,
                             std::span<const SeatSetup> seats) {
  JsonArray results;
  for (const Standing& standing : standings) {
    JsonArray round_ranks;
    for (const std::uint8_t rank : standing.round_ranks) round_ranks.add(rank);
    JsonObject row;
    row.add("seat", standing.seat)
        .add("car", car_names[standing.seat])
        .add("rank", standing.rank)
        .add("status", status_name(standing.status))
        .add("time_s", standing.time_s)
        .add("respawns", standing.respawns)
        .add("laps", standing.laps)
        .add("progress", standing.progress)
        .add("points", standing.points)
        .add("round_ranks", round_ranks)
        .add("damage_dealt_j", standing.damage_dealt_j);
    if (!seats.empty() && !seats[standing.seat].player_id.empty()) {
      row.add("player_id", seats[standing.seat].player_id);
    }
    results.add(row);
  }
  return results;
}

JsonObject verification_json(const Verification& verification, JsonObject object) {
  const auto& [verdict, reason, frame, frames, hash, standings, setup, car_names, abort_reason] =
      verification;
  object.add("verdict", verdict_name(verdict));
  if (!reason.empty()) object.add("reason", reason);
  if (frame) object.add("frame", *frame);
  if (!setup.match_id.empty()) object.add("match", setup.match_id);
  if (abort_reason) object.add("aborted", *abort_reason);
  return object.add("frames", frames)
      .add("hash", hash ? std::optional(hash_to_hex(*hash)) : std::nullopt)
      .add("results", match_results_json(standings, car_names, setup.seats));
}

}  // namespace pitwall
