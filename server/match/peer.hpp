#pragma once

#include "protocol/transfer.hpp"
#include "server/match/feed.hpp"

namespace pitwall {

/// How far one connection to a match has come: a player's or a spectator's.
struct MatchPeer {
  enum class Need { nothing, state_to_join, state_after_desync };

  Feed feed;
  std::optional<std::uint8_t> seat;  ///< Empty for a spectator.
  bool light = false;
  bool predicts = false;  ///< A player who shows no closed frame as it comes.
  bool loaded = false;
  bool ahead = false;        ///< It came with frames that the match has not closed.
  bool gone = false;         ///< It is about to be removed.
  std::uint32_t fed_at = 0;  ///< How many frames had been released at its last turn.

  // Unpaced matches.
  std::uint32_t decided_before = 0;
  bool lagging = false;  ///< Frames do not wait for it until it has caught up.

  // Snapshots.
  Need need = Need::nothing;
  std::optional<std::uint32_t> restoring;  ///< The frame of one that it has not answered yet.
  std::uint32_t trusted_from = 0;          ///< Its hashes of earlier frames are stale.
  std::uint32_t resyncs = 0;
  Bytes compared_state;  ///< The server's, while the client's own is awaited.
  StateDownload own_state;

  // Limits.
  std::uint32_t progress_frame = 0;  ///< When it last acknowledged something, or had nothing to.
  std::uint64_t content_bytes = 0;
  std::uint64_t state_bytes = 0;
  std::uint32_t recent_load = 0;  ///< Its messages and refused inputs, less a share for each frame.
  std::optional<Instant> last_keep_alive;

  std::optional<Duration> round_trip;  ///< The shortest since the last was reported.
};

}  // namespace pitwall
