#include "server/net/match_status.hpp"

#include "server/evidence/reports.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

JsonObject status_json(const MatchStatus& status) {
  const MatchSetup& setup = status.setup;
  JsonObject json;
  json.add("id", setup.match_id)
      .add("state", match_state_names[static_cast<std::size_t>(status.state)])
      .add("frame", status.frame)
      .add("track", status.track_name)
      .add("seats", setup.seats.size())
      .add("connected", status.players)
      .add("laps", setup.laps)
      .add("rounds", setup.rounds)
      .add("seed", setup.seed)
      .add("pace", pace_names[static_cast<std::size_t>(status.pace)])
      .add("physics_version", setup.physics_version);
  if (status.state == MatchState::aborted) json.add("reason", status.abort_reason);
  if (status.durable) json.add("durable", *status.durable);
  if (status.final_hash) {
    json.add("hash", hash_to_hex(*status.final_hash))
        .add("results", match_results_json(status.standings, status.car_names, setup.seats));
  }
  return json;
}

}  // namespace pitwall
