#pragma once

#include "protocol/journal.hpp"
#include "server/match/lobby.hpp"

namespace pitwall {

/// A match as its journal leaves it. Whatever it names is there: seats, frames and content.
struct JournalledMatch {
  JournalLobby lobby;
  std::vector<Content> content;
  std::optional<JournalWorld> world;
  /// Every entry as one. Its `horizon` is how many frames count as closed.
  std::optional<JournalEntry> history;
  std::vector<ReplayPause> pauses;
  JournalHost host;
  std::optional<JournalStop> stop;  ///< If that host let go of it.
  /// Of the pause that it is in.
  ReplayPause::Cause cause = ReplayPause::Cause::crash;
  std::int64_t paused_unix_ms = 0;
  /// What each file holds before a record that was cut off.
  std::size_t lobby_size = 0;
  std::size_t inputs_size = 0;

  /// Null if the journal lacks it.
  [[nodiscard]] const Content* find(const ContentRef& ref) const;
};

/// Refuses a journal that is damaged, or that no server would have written.
Result<JournalledMatch> read_journalled_match(const MatchFiles& files);

/// All but the deadline and the tickets' serials.
JournalLobby journal_lobby_of(const Lobby& lobby);

}  // namespace pitwall
