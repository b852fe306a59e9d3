#pragma once

#include "protocol/message.hpp"

namespace pitwall {

/// Something that logs and metrics may want to know.
struct MatchEvent {
  enum class Kind {
    started,
    joined,
    rejoined,  ///< Or first joined when the race had begun.
    dropped,
    replaced,  ///< By a newer connection, while it was still open.
    left,
    expelled,     ///< `detail` says why.
    fell_silent,  ///< And was dropped for it.
    input,        ///< `value` is how many frames early it came.
    late_input,
    late_bot_input,
    refused_input,  ///< `detail` is the `RefusalReason`'s name.
    desync,
    resync,
    refused_snapshot,  ///< `code` is the client's reason, and `detail` its words.
    round_trip,        ///< `value` is in seconds.
    clock_slip,
    fell_behind,     ///< The simulation did, and the match is aborted for it.
    lost_journal,    ///< `detail` says why.
    went_on,         ///< A pause is over.
    refused_resume,  ///< Its clients have seen more than its journal has. `detail` says so.
  };

  Kind kind;
  std::optional<std::uint8_t> seat;  ///< Empty for a spectator, or for the whole match.
  std::uint32_t frame = 0;
  std::string detail;
  double value = 0;
  std::string code;
};

/// Both sides' snapshots on one frame after a player's desync. Nothing vouches for the client's.
struct PartedStates {
  std::uint8_t seat = 0;
  std::uint32_t frame = 0;
  Bytes client;
  Bytes server;
};

}  // namespace pitwall
