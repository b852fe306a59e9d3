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
    if (!seats.empty() && seats[standing.seat].no_show) row.add("no_show", true);
    results.add(row);
  }
  return results;
}

std::string signer_words(const Verification& verification) {
  if (verification.signers.empty()) return "not signed, so the signer was not checked";
  std::string words;
  for (const PublicKey& key : verification.signers) {
    words += (words.empty() ? "signed by key " : " and key ") + key_id(key);
  }
  return words + (verification.signer_checked ? ", as expected"
                                              : ", but the signer was not checked (give --key)");
}

JsonObject verification_json(const Verification& verification, JsonObject object) {
  const Verification& v = verification;
  object.add("verdict", verdict_name(v.verdict));
  if (!v.reason.empty()) object.add("reason", v.reason);
  if (v.frame) object.add("frame", *v.frame);
  if (!v.setup.match_id.empty()) object.add("match", v.setup.match_id);
  if (v.abort_reason) object.add("aborted", *v.abort_reason);
  if (v.recovered) object.add("recovered", true);
  JsonArray signers;
  for (const PublicKey& key : v.signers) signers.add(key_id(key));
  object.add("signers", signers).add("signer_checked", v.signer_checked);
  if (v.receipts) object.add("receipts", *v.receipts);
  return object.add("frames", v.frames)
      .add("hash", v.hash ? std::optional(hash_to_hex(*v.hash)) : std::nullopt)
      .add("results", match_results_json(v.standings, v.car_names, v.setup.seats));
}

}  // namespace pitwall
