#include "server/hosting/match_status.hpp"

#include "server/match/plan.hpp"
#include "server/storage/replay_store.hpp"
#include "server/storage/reports.hpp"

namespace pitwall {

namespace {

JsonArray seats_json(const MatchStatus& status) {
  JsonArray seats;
  for (std::size_t i = 0; i < status.setup.seats.size(); ++i) {
    const SeatSetup& seat = status.setup.seats[i];
    JsonObject json;
    json.add("seat", i).add("bot", seat.server_bot).add("no_show", seat.no_show);
    if (!seat.player_id.empty()) json.add("player_id", seat.player_id);
    if (i < status.car_names.size()) json.add("car", status.car_names[i]);
    json.add("car_sha256", to_hex(seat.car.id));
    seats.add(json);
  }
  return seats;
}

}  // namespace

MatchStatus status_of(const StoredMatch& stored) {
  const bool finished = stored.end.outcome == Outcome::finished;
  MatchStatus status{.setup = stored.setup,
                     .track_name = stored.track_name,
                     .rules_name = stored.rules_name,
                     .car_names = stored.car_names,
                     .state = finished ? MatchState::finished : MatchState::aborted,
                     .frame = stored.end.frames,
                     .standings = stored.end.standings,
                     .seat_results = stored.end.seats,
                     .abort_reason = stored.end.reason,
                     .from_disk = true};
  if (stored.has_replay) status.durable = stored.durable;
  // A replay that could not be simulated has no result.
  if (!stored.end.standings.empty()) status.final_hash = stored.end.hash;
  return status;
}

MatchEnd end_of(const MatchStatus& status) {
  return {.outcome = status.state == MatchState::finished ? Outcome::finished : Outcome::aborted,
          .reason = status.abort_reason,
          .frames = status.frame,
          .hash = status.final_hash.value_or(0),
          .standings = status.standings,
          .seats = status.seat_results};
}

JsonObject status_json(const MatchStatus& status) {
  const MatchSetup& setup = status.setup;
  JsonObject json;
  json.add("id", setup.match_id)
      .add("state", match_state_names[static_cast<std::size_t>(status.state)])
      .add("frame", status.frame)
      .add("connected", status.players)
      .add("spectators", status.spectators);
  if (!setup.seats.empty()) {
    json.add("track", status.track_name)
        .add("track_sha256", to_hex(setup.track.id))
        .add("seats", setup.seats.size())
        .add("laps", setup.laps)
        .add("rounds", setup.rounds)
        .add("seed", setup.seed)
        .add("physics_version", setup.physics_version)
        .add("lineup", seats_json(status));
    add_rules(json, status.rules_name, setup.rules);
  }
  if (!status.from_disk) {
    json.add("pace", pace_names[static_cast<std::size_t>(status.pace)]);
    add_figures(json, status.figures);
  }
  if (status.paused) json.add("paused", true);
  if (status.state == MatchState::aborted) json.add("reason", status.abort_reason);
  if (status.durable) json.add("durable", *status.durable);
  if (status.final_hash) {
    json.add("hash", hash_to_hex(*status.final_hash))
        .add("results", match_results_json(status.standings, status.car_names, setup.seats,
                                           status.seat_results));
  }
  return json;
}

}  // namespace pitwall
