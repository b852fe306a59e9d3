#pragma once

#include <condition_variable>
#include <deque>
#include <map>

#include "server/base/process.hpp"
#include "server/hosting/hosted_match.hpp"
#include "server/hosting/missed_answers.hpp"
#include "server/hosting/tickets.hpp"

namespace pitwall {

/// What a good ticket proves.
struct TicketGrant {
  std::shared_ptr<HostedMatch> match;
  std::optional<std::uint8_t> seat;  ///< Empty for a spectator.
};

/// A match that this process has let go of before its end.
struct Departure {
  std::string admin_url;             ///< Of the server that it was handed over to, if any.
  std::optional<Redirect> redirect;  ///< Once that server has it.
};

/// The server's matches: those that live, and the statuses of the latest that are over.
/// Thread-safe.
class MatchRegistry {
 public:
  static constexpr std::size_t remembered_matches = 1024;
  static constexpr std::size_t remembered_answer_bytes = 32U << 20;

  struct Tickets {
    std::vector<std::string> seats;  ///< For the players' seats, in order.
    std::string spectator;
    std::int64_t expires_ms = 0;
  };
  using Placed = std::variant<std::shared_ptr<HostedMatch>, Rejection>;
  using Visitor = std::function<void(const MatchStatus&)>;
  using MakeMatch =
      std::function<std::shared_ptr<HostedMatch>(MatchOrigin&, std::unique_ptr<TickSlot>)>;

  /// `ended` hears of each match once, before the match stops counting as live.
  MatchRegistry(const Config& config, const Log& log, Metrics& metrics, const ReplayStore& store,
                TickWatch& watch, TicketSigner tickets, MakeMatch make_match, Visitor ended)
      : config_(config),
        log_(log),
        metrics_(metrics),
        store_(store),
        watch_(watch),
        make_match_(std::move(make_match)),
        ended_(std::move(ended)),
        tickets_(std::move(tickets)) {}

  static std::string new_match_id();
  /// Gives the match an id if it has none, and starts its lobby.
  Placed create(MatchPlan plan);
  /// Hosts a match that another process began, however many it has. False if the server is past
  /// taking any.
  bool resume(MatchOrigin origin);
  /// Why that match would be refused now, if it were new.
  [[nodiscard]] std::optional<Rejection> refuse_offer(const MatchPlan& plan) const;
  void note_departure(const std::string& id, Departure departure);
  [[nodiscard]] std::optional<Departure> departure(const std::string& id) const;
  /// Locks the secrets that this server keeps beside its replays.
  [[nodiscard]] Digest storage_key() const { return tickets_.derive("storage"); }
  /// What the journal of a match that this process takes is to say of it.
  [[nodiscard]] JournalHost host_record(const std::string& ticket_key, std::uint32_t moves) const;
  [[nodiscard]] TicketSigner signer_of(const std::string& id) const;
  /// Why any match would be refused now, whatever it is. It counts as a refusal.
  [[nodiscard]] std::optional<Rejection> refuse_early() const;
  /// A match that an earlier process left, and that is over.
  void adopt(const MatchStatus& status);
  /// From now on players need no ticket: they share matches like this one.
  void open_lobby(MatchPlan plan);
  /// Why a player without a ticket would be refused now. It counts as a refusal.
  [[nodiscard]] std::optional<Rejection> refuse_walk_in() const;
  /// Null unless the lobby is open.
  [[nodiscard]] std::shared_ptr<const Rules> open_rules() const;
  /// Where a player without a ticket goes. `full` is a match that had no room.
  Placed walk_in(const std::shared_ptr<HostedMatch>& full);

  /// Good for `ticket_ttl_s` from now.
  [[nodiscard]] Tickets issue_tickets(const std::string& id) const;
  /// The same, for a match that is about to be created.
  [[nodiscard]] Tickets issue_tickets(const MatchPlan& plan) const;
  /// For a spectator who has been let in, to come back with. It lasts as long as the match is
  /// known.
  [[nodiscard]] std::string issue_lasting_ticket(const std::string& id) const;
  [[nodiscard]] std::variant<TicketGrant, Rejection> check_ticket(const std::string& ticket) const;
  /// For a spectator without a ticket: null unless the lobby is open. No id means the newest match
  /// that runs, or else the newest.
  [[nodiscard]] std::shared_ptr<HostedMatch> watch(const std::string& id) const;
  /// Whether that ticket, or none, would let a spectator into the match if it still lived.
  [[nodiscard]] bool may_watch(const std::string& id, const std::string& ticket) const;

  /// Null unless it lives.
  [[nodiscard]] std::shared_ptr<HostedMatch> find(const std::string& id) const;
  [[nodiscard]] std::optional<MatchStatus> status(const std::string& id) const;
  [[nodiscard]] const MissedAnswers& missed_answers() const { return missed_answers_; }
  /// Those that are over in the order of their ends, then the rest from the oldest. No lock is
  /// held.
  void for_each(const Visitor& visit) const;
  [[nodiscard]] Census census() const;
  [[nodiscard]] std::size_t live_count() const;
  [[nodiscard]] std::uint64_t ended_count() const;
  [[nodiscard]] bool runs_paced_match() const;
  /// Empty while the server should be sent new matches.
  [[nodiscard]] std::optional<std::string> why_not_ready() const;

  /// Refuses new matches. False if it was already draining.
  bool drain();
  void abort_waiting();
  /// Drains, and leaves each match to the next process.
  void suspend();
  [[nodiscard]] std::vector<std::string> live_ids() const;
  /// The same, but false and without effect while any match lives.
  bool drain_if_empty();
  void abort_all(const std::string& reason);
  /// Blocks until it is draining and no match lives.
  void wait_until_drained() const;

 private:
  struct Live {
    std::shared_ptr<HostedMatch> match;
    Pace pace;
    std::vector<std::uint8_t> ticketed_seats;
  };

  Placed create_locked(MatchPlan plan);
  std::shared_ptr<HostedMatch> host_locked(MatchOrigin origin, std::unique_ptr<TickSlot> slot);
  [[nodiscard]] Tickets issue_tickets(const std::string& id,
                                      std::span<const std::uint8_t> seats) const;
  void forget(const std::string& id);
  void unlist_locked(const std::string& id);
  [[nodiscard]] std::optional<Rejection> refuse_early_locked() const;
  Rejection refuse(Metrics::Count count, Rejection rejection) const;
  void retire(const MatchStatus& status);

  const Config& config_;
  const Log& log_;
  Metrics& metrics_;
  const ReplayStore& store_;
  TickWatch& watch_;
  const MakeMatch make_match_;
  const Visitor ended_;
  const TicketSigner tickets_;
  const std::string boot_id_ = boot_id();
  MissedAnswers missed_answers_{remembered_matches, remembered_answer_bytes};
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::map<std::string, Live> live_;
  std::deque<std::shared_ptr<const MatchStatus>> over_;
  Census over_census_;
  std::map<std::string, Departure> departures_;
  std::uint64_t ended_count_ = 0;
  std::optional<MatchPlan> open_plan_;
  std::shared_ptr<HostedMatch> open_match_;
  bool draining_ = false;
  bool suspended_ = false;
};

}  // namespace pitwall
