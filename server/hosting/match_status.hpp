#pragma once

#include "protocol/message.hpp"
#include "server/base/json_writer.hpp"
#include "server/telemetry/match_meter.hpp"

namespace pitwall {

struct StoredMatch;

/// What other threads may know of a match.
struct MatchStatus {
  MatchSetup setup;
  std::string track_name;
  std::string rules_name;
  std::vector<std::string> car_names;  ///< By seat.
  std::string ticket_key;              ///< Secret, so never in its JSON. Empty if it is not known.
  std::vector<std::int64_t> ticket_serials;  ///< By seat: of the latest ticket to rejoin with.
  Pace pace = Pace::real;
  MatchState state = MatchState::lobby;
  bool paused = false;
  std::uint32_t frame = 0;
  std::uint32_t players = 0;  ///< Connected now.
  std::uint32_t spectators = 0;
  std::vector<Standing> standings;       ///< A few frames old while it runs.
  std::vector<SeatResult> seat_results;  ///< By seat, once it is over.
  std::optional<std::uint64_t> final_hash;
  std::string abort_reason;
  std::optional<bool> durable;  ///< Whether its whole replay is on disk, once it has one.
  MatchFigures figures;
  bool from_disk = false;  ///< Only its replay is left, which has no pace or figures.

  [[nodiscard]] bool over() const { return state >= MatchState::finished; }
};

MatchStatus status_of(const StoredMatch& stored);
/// What its players were told. The match is over.
MatchEnd end_of(const MatchStatus& status);

JsonObject status_json(const MatchStatus& status);

}  // namespace pitwall
