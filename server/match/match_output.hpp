#pragma once

#include "protocol/replay_file.hpp"
#include "server/match/datagram_path.hpp"
#include "server/match/match_event.hpp"

namespace pitwall {

/// What a match leaves for its host, who deals with each list and clears it.
struct MatchOutput {
  std::vector<Datagram> datagrams;
  std::vector<MatchEvent> events;
  std::vector<PartedStates> parted_states;
  std::vector<ReplayRecord> records;  ///< A match that never began has none.
};

}  // namespace pitwall
