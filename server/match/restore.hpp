#pragma once

#include "pitwall/client/replay_player.hpp"
#include "server/match/journalled_match.hpp"
#include "server/match/simulation.hpp"

namespace pitwall {

/// The kinds of refusal, as `pitwall_snapshot_rejections_total` counts them. Each is the `field` of
/// an error.
namespace restore_fault {
inline constexpr const char* config = "config";
inline constexpr const char* state = "state";
inline constexpr const char* damaged = "damaged";
inline constexpr const char* incomplete = "incomplete";
inline constexpr const char* expired = "expired";
inline constexpr const char* crashed = "crashed";
}  // namespace restore_fault

/// The reason of a match that is aborted for it.
inline std::string cannot_resume(const std::string& why) {
  return "the server stopped before the match ended, and it cannot be resumed: " + why;
}

/// A match's replay so far.
struct PartialReplay {
  Replay replay;
  std::uint64_t last_hash = 0;

  /// Whether the match had begun to write its end, so that there is nothing to go on with.
  [[nodiscard]] bool was_ending() const;
};
/// Refuses a file that is damaged. One that is cut off is read as far as it goes.
Result<PartialReplay> read_partial_replay(ByteView file);

/// A race that has been simulated up to where its journal ends.
struct RestoredRace {
  JournalEntry history;
  std::shared_ptr<MatchSimulation> simulation;
  std::uint64_t first_hash = 0;
  /// From the keyframe to the end of the replay's file. Its records are those that the file lacks.
  BatchResult recorded;
  BatchResult rest;
};

struct RestoredMatch {
  MatchPlan plan;
  std::vector<Lobby::Place> places;
  bool closed = false;
  std::optional<RestoredRace> race;  ///< If it had begun.
};

/// Proves that this build races what the journal describes, to the replay's last hash. It may be
/// slow. `replay` is null if there is no file yet.
Result<RestoredMatch> restore_match(const JournalledMatch& journal, const PartialReplay* replay,
                                    TrackCache& tracks, SimulationOptions options);

}  // namespace pitwall
