#include "server/storage/reports.hpp"

#include <cmath>

namespace pitwall {
namespace {

void add_seat_result(JsonObject& row, const SeatResult& result) {
  JsonArray round_times;
  for (const std::optional<double>& time : result.round_times_s) round_times.add(time);
  row.add("round_times_s", round_times)
      .add("grid_slot", result.grid_slot)
      .add("away_s", away_s(result));
}

/// What was raced, so that a verdict cannot be passed off as that of another race.
void add_race(JsonObject& object, const Verification& verification) {
  const MatchSetup& setup = verification.setup;
  JsonArray cars;
  for (std::size_t seat = 0; seat < verification.car_names.size(); ++seat) {
    cars.add(JsonObject()
                 .add("seat", seat)
                 .add("car", verification.car_names[seat])
                 .add("car_sha256", to_hex(setup.seats[seat].car.id)));
  }
  object.add("track", verification.track_name)
      .add("track_sha256", to_hex(setup.track.id))
      .add("cars", cars)
      .add("laps", setup.laps)
      .add("rounds", setup.rounds)
      .add("seed", setup.seed)
      .add("physics_version", setup.physics_version);
  add_rules(object, verification.rules_name, setup.rules);
}

}  // namespace

std::vector<std::string> car_names(const RaceSetup& setup) {
  std::vector<std::string> names;
  names.reserve(setup.cars.size());
  for (const CarSpec& car : setup.cars) names.push_back(car.name);
  return names;
}

std::optional<std::uint8_t> rank_or_null(std::uint8_t rank) {
  return rank == Standing::unranked ? std::nullopt : std::optional(rank);
}

double away_s(const SeatResult& result) {
  return std::round(1000.0 * result.away_frames / frames_per_second) / 1000;
}

JsonObject rules_json(const Rules& rules, const std::optional<ContentRef>& baked) {
  Rules copy = rules;
  JsonObject values;
  for (const RuleField& field : rule_fields(copy)) {
    values.add(field.path, find_rule(rules, field.path));
  }
  JsonArray points;
  for (const std::uint32_t each : rules.points) points.add(each);
  JsonArray teams;
  for (const Team& team : rules.teams) {
    JsonArray seats;
    for (const std::uint8_t seat : team.seats) seats.add(seat);
    teams.add(JsonObject().add("name", team.name).add("seats", seats));
  }
  JsonArray parts;
  for (const PartSpec& part : rules.car_class.parts) parts.add(part.name);
  return JsonObject()
      .add("name", rules.name)
      .add("sha256", baked ? std::optional(to_hex(baked->id)) : std::nullopt)
      .add("values", values)
      .add("points", points)
      .add("teams", teams)
      .add("class_parts", parts);
}

void add_rules(JsonObject& object, const std::string& name,
               const std::optional<ContentRef>& baked) {
  if (baked) object.add("rules", name).add("rules_sha256", to_hex(baked->id));
}

JsonArray match_results_json(std::span<const Standing> standings,
                             std::span<const std::string> car_names,
                             std::span<const SeatSetup> seats,
                             std::span<const SeatResult> seat_results) {
  JsonArray results;
  for (const Standing& standing : standings) {
    const SeatSetup& seat = seats[standing.seat];
    JsonArray round_ranks;
    for (const std::uint8_t rank : standing.round_ranks) round_ranks.add(rank_or_null(rank));
    JsonObject row;
    row.add("seat", standing.seat)
        .add("car", car_names[standing.seat])
        .add("car_sha256", to_hex(seat.car.id))
        .add("rank", rank_or_null(standing.rank))
        .add("status", status_name(standing.status))
        .add("time_s", standing.time_s)
        .add("respawns", standing.respawns)
        .add("laps", standing.laps)
        .add("progress", standing.progress)
        .add("points", standing.points)
        .add("round_ranks", round_ranks)
        .add("damage_dealt_j", standing.damage_dealt_j);
    if (standing.seat < seat_results.size()) add_seat_result(row, seat_results[standing.seat]);
    if (!standing.team.empty()) {
      row.add("team", standing.team)
          .add("team_rank", rank_or_null(standing.team_rank))
          .add("team_points", standing.team_points);
    }
    if (!seat.player_id.empty()) row.add("player_id", seat.player_id);
    if (seat.no_show) row.add("no_show", true);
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
  if (v.hash) add_race(object, v);
  return object.add("frames", v.frames)
      .add("hash", v.hash ? std::optional(hash_to_hex(*v.hash)) : std::nullopt)
      .add("results", match_results_json(v.standings, v.car_names, v.setup.seats, v.seats));
}

}  // namespace pitwall
