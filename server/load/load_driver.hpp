#pragma once

#include <deque>
#include <future>
#include <list>
#include <random>

#include "server/load/admin_client.hpp"
#include "server/load/rehearsal.hpp"
#include "server/load/remote_bot.hpp"

namespace pitwall {

struct LoadPlan {
  std::string track = "oval";
  std::uint32_t seats = 8;
  std::uint32_t laps = 1;
  std::uint32_t drops_per_minute = 0;
  bool datagrams = true;
  std::optional<Url> connect;  ///< In place of the address that the server gives.
  /// Matches run these in turn. With none, each has a new seed and its players press at random.
  std::vector<Rehearsal> rehearsals;
};

/// Keeps a number of matches running on one server, with a light client in every seat.
class LoadDriver {
 public:
  LoadDriver(AdminClient admin, LoadPlan plan) : admin_(std::move(admin)), plan_(std::move(plan)) {}
  /// Aborts the matches that it made.
  ~LoadDriver();

  /// Plays for a moment, and orders a match if there are fewer than `wanted`.
  MaybeError turn(std::size_t wanted);

  /// Matches whose frames have begun.
  [[nodiscard]] std::size_t racing() const;
  /// The server's words if it has had no room, until it has room again.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }
  /// Clients that were turned away or lost their connection for good, unless cut on purpose.
  [[nodiscard]] std::size_t failures() const { return failures_; }
  [[nodiscard]] const std::string& last_failure() const { return last_failure_; }
  /// Matches that have finished, and those of them that ended on their rehearsal's hash.
  [[nodiscard]] std::size_t finished() const { return finished_; }
  [[nodiscard]] std::size_t as_rehearsed() const { return as_rehearsed_; }

 private:
  struct Driven {
    Bot bot;
    bool done = false;
    bool cut = false;
    bool abandoned = false;  ///< Cut for good.
  };
  struct DrivenMatch {
    std::string id;
    const Rehearsal* rehearsal = nullptr;
    std::deque<Driven> seats;
  };

  void forget_ended_matches();
  MaybeError take_answer();
  void seat_players(const OrderedMatch& ordered);
  void note_end(Driven& seat, const MaybeError& error);
  void drop_someone();

  AdminClient admin_;
  LoadPlan plan_;
  std::list<DrivenMatch> matches_;
  BotRunner runner_;  ///< After the bots, which it points to.
  std::future<Result<OrderedMatch>> answer_;
  std::size_t orders_ = 0;
  const Rehearsal* ordered_ = nullptr;  ///< What `answer_` is for.
  std::mt19937_64 random_{1};
  Instant next_order_;
  Instant next_drop_;
  std::uint64_t drops_ = 0;
  std::string refusal_;
  std::size_t failures_ = 0;
  std::string last_failure_;
  std::size_t finished_ = 0;
  std::size_t as_rehearsed_ = 0;
};

}  // namespace pitwall
