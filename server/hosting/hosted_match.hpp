#pragma once

#include <map>
#include <mutex>

#include "server/base/loop.hpp"
#include "server/config/config.hpp"
#include "server/hosting/match_reporter.hpp"
#include "server/hosting/match_status.hpp"
#include "server/hosting/simulation_runner.hpp"
#include "server/hosting/tick_threads.hpp"
#include "server/storage/input_journal.hpp"
#include "server/storage/replay_store.hpp"
#include "server/transport/datagram_port.hpp"

namespace pitwall {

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

  /// Its clock runs from the first call that is made on it. An unpaced match has no `slot`.
  HostedMatch(const Dependencies& uses, const MatchThreads& threads, MatchPlan plan,
              std::unique_ptr<TickSlot> slot);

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
  /// Runs once the replay is sealed, or at once if it is.
  void when_over(Over over);

  [[nodiscard]] MatchStatus status() const;
  /// By seat. Call it only from a callback of `when_over`.
  [[nodiscard]] const std::vector<std::vector<Packet>>& missed_answers() const {
    return match_.missed_answers();
  }
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::uint32_t physics_version() const { return physics_version_; }
  [[nodiscard]] const std::shared_ptr<const Rules>& rules() const { return rules_; }
  /// Null for an unpaced match, which has no use for UDP.
  [[nodiscard]] const std::shared_ptr<DatagramInbox>& inbox() const { return inbox_; }

 private:
  MatchOptions options();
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
  const std::shared_ptr<MatchJournal> replay_;
  const MatchThreads threads_;

  // The match's loop owns these,
  std::unique_ptr<TickSlot> slot_;
  MatchReporter reporter_;
  Match match_;
  std::optional<SimulationRunner> runner_;
  InputJournal journal_;
  Match::Phase settled_phase_ = Match::Phase::lobby;
  Timer timer_;
  std::optional<Instant> timer_due_;
  std::vector<DatagramInbox::Entry> arrivals_;
  std::vector<Over> waiting_for_end_;
  std::map<std::uint8_t, Task> uploads_;  ///< By seat: what stops its latest.

  // and all share this.
  mutable std::mutex status_mutex_;
  MatchStatus status_;
};

}  // namespace pitwall
