#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "server/base/loop.hpp"
#include "server/config/config.hpp"
#include "server/hosting/handover.hpp"
#include "server/hosting/match_reporter.hpp"
#include "server/hosting/match_status.hpp"
#include "server/hosting/simulation_runner.hpp"
#include "server/hosting/tick_threads.hpp"
#include "server/hosting/tickets.hpp"
#include "server/match/restore.hpp"
#include "server/storage/replay_store.hpp"
#include "server/transport/datagram_port.hpp"

namespace pitwall {

/// What a match is hosted from: a new plan, or all that another process left.
struct MatchOrigin {
  RestoredMatch match;
  TicketSigner signer;

  struct Earlier {
    std::shared_ptr<LiveReplay> replay;
    std::vector<ContentRef> stored;  ///< The content that its journal has.
    std::vector<std::int64_t> ticket_serials;
    ReplayPause pause;       ///< With no end yet.
    bool was_exact = false;  ///< That process said that its journal lacks nothing.
  };
  std::optional<Earlier> earlier;
  JournalHost host;  ///< For the journal of a new match.
};

/// Gives a match its threads, its clock and its disk. Call it from any thread; callbacks run on the
/// match's.
class HostedMatch : public std::enable_shared_from_this<HostedMatch> {
 public:
  struct Admission {
    std::optional<Rejection> rejection;
    bool too_late = false;  ///< It is refused because the race has ended.
  };
  using Decided = std::function<void(const Admission&)>;
  using Over = std::function<void(const MatchStatus&)>;

  struct Dependencies {
    const Config& config;
    const Log& log;
    Metrics& metrics;
    ReplayStore& store;
    DatagramPort& udp;
    Loop& work;  ///< Builds the race.
    Loop& disk;
  };

  /// An unpaced match has no `slot`.
  HostedMatch(const Dependencies& uses, const MatchThreads& threads, MatchOrigin& origin,
              std::unique_ptr<TickSlot> slot);
  /// Call it first, with the same origin.
  void start(MatchOrigin origin);

  /// What `join` would say now, before the entrant has sent or been given its car. A seat has
  /// one upload at a time: `overtaken` runs if a later one for the same seat is let in.
  void screen(Entrant entrant, std::optional<ContentRef> car, Decided decided, Task overtaken);
  void join(Entrant entrant, Decided decided);
  /// `fault` is what was wrong with the bytes after `messages`.
  void deliver(std::shared_ptr<Link> link, std::vector<Message> messages, MaybeError fault,
               Task done);
  void drop(std::shared_ptr<Link> link);
  void abort(std::string reason);
  /// Aborts it only if it still waits for a player to come.
  void abort_if_waiting(std::string reason);
  /// Closes its lobby as the deadline would, if a player is there.
  void end_wait();
  /// Runs once the replay is sealed, or once the match has left this process without an end.
  void when_over(Over over);
  /// Runs once a restart would find the match, or the disk has had its time.
  void when_journalled(Task then);

  /// As `Handover::begin`. Its clients then wait until it leaves.
  void hand_over(JournalStop stop, Handover::Done done);
  void leave(std::optional<Redirect> to);
  /// Leaves it to the next process on this disk. One that cannot be resumed is aborted.
  void suspend();
  /// Aborts it, unless it has been handed over.
  void shut_down(std::string reason);

  /// It takes a lock that each tick takes too. The next two take none.
  [[nodiscard]] MatchStatus status() const;
  [[nodiscard]] MatchState state() const { return state_; }
  [[nodiscard]] std::uint32_t players() const { return players_; }
  /// By seat. Call it only from a callback of `when_over`.
  [[nodiscard]] const std::vector<std::vector<Packet>>& missed_answers() const {
    return match_.missed_answers();
  }
  [[nodiscard]] const TicketSigner& signer() const { return signer_; }
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::uint32_t physics_version() const { return physics_version_; }
  [[nodiscard]] const std::shared_ptr<const Rules>& rules() const { return rules_; }
  /// Null for an unpaced match, which has no use for UDP.
  [[nodiscard]] const std::shared_ptr<DatagramInbox>& inbox() const { return inbox_; }

 private:
  MatchOptions options();
  [[nodiscard]] Entrant recognise(Entrant entrant) const;
  void admit(Entrant entrant, const Decided& decided);
  void keep_lobby();
  void record_pause();
  void stop_running();
  void report_end();
  void run_batches_of(std::shared_ptr<MatchSimulation> simulation);
  void post(Task change);
  /// As `post`, for a thread that must not keep the match alive.
  [[nodiscard]] std::function<void(Task)> weak_post();
  void apply(const Task& change);
  void settle();
  void simulate();
  void accept(Result<BatchResult> result);
  void write_journal();
  void send_datagrams();
  void enter_phase();
  void tick();
  void build();
  void install(std::shared_ptr<MatchSimulation> simulation, Result<BatchResult> first);
  void keep(PartedStates states);
  void conclude(bool durable);
  void describe_lineup();
  void publish_progress();

  const Dependencies uses_;
  const std::string id_;
  const std::uint32_t physics_version_;
  const std::shared_ptr<const Rules> rules_;
  const std::shared_ptr<DatagramInbox> inbox_;
  const TicketSigner signer_;
  const std::shared_ptr<LiveReplay> replay_;
  const MatchThreads threads_;

  // The match's loop owns these,
  std::unique_ptr<TickSlot> slot_;
  MatchReporter reporter_;
  Match match_;
  std::optional<SimulationRunner> runner_;
  JournalKeeper journal_;
  std::vector<std::int64_t> ticket_serials_;
  Handover handover_;
  Match::Phase settled_phase_ = Match::Phase::lobby;
  Timer timer_;
  std::optional<Instant> timer_due_;
  std::vector<DatagramInbox::Entry> arrivals_;
  std::vector<Over> waiting_for_end_;
  std::map<std::uint8_t, Task> uploads_;  ///< By seat: what stops its latest.

  // and all share these.
  mutable std::mutex status_mutex_;
  MatchStatus status_;  ///< Less the next two, which change only under the lock.
  std::atomic<MatchState> state_ = MatchState::lobby;
  std::atomic<std::uint32_t> players_ = 0;
};

}  // namespace pitwall
