#pragma once

#include "server/hosting/match_registry.hpp"
#include "server/hosting/public_address.hpp"
#include "server/storage/match_files.hpp"
#include "server/storage/neighbours.hpp"

namespace pitwall {

/// Takes over the matches that another process left in the replay folder or sends here. Each goes
/// on, or is sealed as aborted with the reason. Every call waits for the disk and simulates: make
/// them on its loop, once the start is over.
class Resumer {
 public:
  /// A match that was handed over, and that its target may not have yet.
  struct Unsent {
    std::string id;
    JournalStop stop;
  };

  Resumer(const Config& config, const Log& log, Metrics& metrics, ReplayStore& store,
          MatchRegistry& registry, TrackCache& tracks, Loop& loop)
      : config_(config),
        log_(log),
        metrics_(metrics),
        store_(store),
        registry_(registry),
        tracks_(tracks),
        loop_(loop) {}

  /// At the start: restores or seals all that stopped servers have left, on every core. A match
  /// of a neighbour is left for that one, until a player asks here or it has stood still too long.
  std::vector<Unsent> restore_left();
  /// Then gives them to the registry.
  void host_restored();
  /// A player has come here for a match that this server lacks, so here is where to resume it if
  /// it has been left. `done` says whether to dial again. From any thread.
  void take_for_player(std::string id, std::function<void(bool)> done);

  /// Why this server would not take the match as it is now. It gives the folder's id if it would.
  std::variant<std::string, Rejection> consider(const MovedMatch& offer);
  /// Empty once the match is this server's to run or to report, however often it is sent.
  std::optional<Rejection> receive(MovedMatch match);

 private:
  struct Ended {
    std::string reason = crash_reason;
    std::string ticket_key;
  };
  struct Reserved {
    std::string address;
  };
  using Outcome = std::variant<MatchOrigin, Ended, JournalStop, Reserved>;

  [[nodiscard]] std::optional<Reserved> reservation(const std::string& id) const;
  /// False if a server that runs has it, this one included.
  bool adopt(const std::string& id);
  /// Empty if it cannot be adopted.
  std::optional<Outcome> take_left(const std::string& id);
  void watch_reserved();
  void settle(const std::string& id, Outcome outcome);
  [[nodiscard]] MaybeError check_pause(const JournalledMatch& journal) const;
  Outcome take_over(const std::string& id);
  [[nodiscard]] Result<std::optional<PartialReplay>> read_replay(ByteView file) const;
  [[nodiscard]] MaybeError check_history(const std::string& id,
                                         const JournalledMatch& journal) const;
  Result<MatchOrigin> restore(const std::string& id, const JournalledMatch& journal,
                              ByteView replay_file, const PartialReplay* replay,
                              const std::string& ticket_key);
  Ended refuse(const std::string& id, const Error& fault, std::string ticket_key = {});
  std::optional<MatchStatus> seal(const std::string& id, const Ended& ended);
  void host(MatchOrigin origin);
  std::optional<Rejection> unpack(MovedMatch& match);

  const Config& config_;
  const Log& log_;
  Metrics& metrics_;
  ReplayStore& store_;
  MatchRegistry& registry_;
  TrackCache& tracks_;
  Loop& loop_;
  const ReplayFolder folder_{config_.replays};
  const MoveMarks marks_{folder_};
  const Neighbours neighbours_{folder_, configured_address(config_)};
  const std::string boot_id_ = boot_id();
  std::vector<MatchOrigin> restored_;
  std::vector<MatchStatus> sealed_;
  std::vector<std::string> reserved_;
  Timer timer_{loop_};
};

/// Deletes all that the folder holds of a match that another folder's server has taken.
void remove_departed(ReplayStore& store, const std::string& id);

}  // namespace pitwall
