#pragma once

#include <map>
#include <set>

#include "server/hosting/tick_threads.hpp"
#include "server/match/lobby.hpp"
#include "server/storage/journal_writer.hpp"
#include "server/storage/replay_store.hpp"

namespace pitwall {

/// Keeps one match's journal, in its two files. Use it on the match's thread, where every callback
/// runs. No call waits for the disk.
class JournalKeeper {
 public:
  using Post = std::function<void(Task)>;
  using Done = std::function<void(bool in_time)>;

  /// `stored` is the content that the journal has already.
  JournalKeeper(const MatchThreads& threads, Loop& disk, ReplayFolder folder, std::string id,
                std::span<const ContentRef> stored);

  /// Call it first. `post` brings a task to the match's thread, and `failed` hears of a failed
  /// write.
  void open(Post post, std::function<void(const std::string&)> failed);

  /// Writes the lobby and any content that the journal lacks, unless nothing has changed.
  void keep(const Lobby& lobby, std::span<const std::int64_t> ticket_serials);
  void keep(JournalWorld world);
  void keep(JournalHost host);
  void keep(JournalEntry entry, Task written);

  /// The race stands still since then.
  void begin_pause(const ReplayPause& pause) { pause_ = pause; }
  /// Gives the pause's record. It is journalled if the race goes on from a `frame`.
  std::optional<ReplayPause> end_pause(std::optional<std::uint32_t> frame);
  /// Writes the last record, with the time. A move counts as done only once that is synced.
  void stop(JournalStop stop, LiveReplay& replay, Duration sync_limit, Done done);

  /// Once the claim and all that was asked so far outlive the process, or after a second.
  void when_written(LiveReplay& replay, Done done);

  /// The match goes on without it. What is left tells a later server so.
  void give_up();
  /// The match has its end.
  void discard();

 private:
  struct Wait {
    Done done;
    int parts = 0;
    bool failed = false;
  };

  void append_to(JournalWriter& file, JournalRecord record, Task written);
  /// Gives what each part calls, from any thread.
  JournalWriter::Written wait_for(int parts, Duration limit, Done done);
  void end_overdue_waits();

  const ReplayFolder folder_;
  const std::string id_;
  Loop& disk_;
  JournalWriter lobby_file_;
  JournalWriter inputs_file_;
  Post post_;
  std::function<void(const std::string&)> failed_;
  std::set<Digest> stored_;
  std::size_t lobby_bytes_ = 0;
  JournalLobby lobby_;
  std::optional<ReplayPause> pause_;
  bool closed_ = false;
  std::multimap<Instant, std::shared_ptr<Wait>> waits_;
  Timer timer_;
};

}  // namespace pitwall
