#pragma once

#include "pitwall/protocol/content.hpp"
#include "pitwall/sim/race.hpp"

// A match as both a client and a replay know it.
namespace pitwall {

struct SeatSetup {
  ContentRef car;
  std::string player_id;    ///< Opaque; may be empty.
  bool server_bot = false;  ///< Played by the server.
  bool no_show = false;     ///< Its player never came: a bot plays, or it quits on frame 0.
  bool operator==(const SeatSetup&) const = default;
};

/// A `RaceSetup` with its content named by hash, and who played.
struct MatchSetup {
  std::string match_id;
  std::uint32_t physics_version = current_physics_version;
  std::uint64_t seed = 0;
  std::uint32_t laps = 1;
  ContentRef track;
  std::vector<SeatSetup> seats;
  std::uint32_t rounds = 1;
  std::optional<ContentRef> rules;  ///< If there are none, those that the physics starts with.
  std::vector<std::uint8_t> grid;   ///< The seats, from the front slot back. If empty, it is drawn.
  bool operator==(const MatchSetup&) const = default;
};

/// One of the inputs that a frame ran with.
struct AppliedInput {
  std::uint32_t frame = 0;
  std::uint32_t asked_frame = 0;  ///< Earlier than `frame` if it came late.
  Input input;
  std::uint32_t sequence = 0;  ///< Its player's number for it; 0 for the server's own inputs.
  bool operator==(const AppliedInput&) const = default;
};

enum class Outcome : std::uint8_t { finished, aborted };

/// What a result says of one seat, beside its `Standing`.
struct SeatResult {
  std::uint8_t grid_slot = 0;     ///< In the first round, from 0 at the front.
  std::uint32_t away_frames = 0;  ///< That ran while its player was not connected.
  /// Of each round so far, with penalties. Empty for a round that the car did not finish.
  std::vector<std::optional<double>> round_times_s;
  bool operator==(const SeatResult&) const = default;
};

/// How a match ended.
struct MatchEnd {
  Outcome outcome = Outcome::finished;
  std::string reason;  ///< Why it was aborted.
  std::uint32_t frames = 0;
  std::uint64_t hash = 0;
  std::vector<Standing> standings;
  std::vector<SeatResult> seats;  ///< By seat. Release 0.1.0 recorded none.
  bool operator==(const MatchEnd&) const = default;
};

}  // namespace pitwall
