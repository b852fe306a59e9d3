#pragma once

#include <deque>

#include "server/match/match.hpp"
#include "server/match/simulation.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall::rig {

/// Does for a match what a server's journal writer and simulation pool do, as slowly as the test
/// says.
class BackEnd {
 public:
  explicit BackEnd(Match& match) : match_(match) {}

  /// Does all that is due by `now`.
  void run(Instant now) {
    if (match_.phase() == Match::Phase::building && builds) build(now);
    while (write(now) || simulate(now)) {
    }
    if (match_.phase() == Match::Phase::sealing) match_.announce();
  }

  [[nodiscard]] const Race& race() const { return simulation_->race(); }
  void take_over(std::shared_ptr<MatchSimulation> simulation) {
    simulation_ = std::move(simulation);
  }

  bool builds = true;
  Duration write_time{};
  Duration batch_time{};
  std::optional<SigningKey> receipt_key;
  Bytes journal;
  std::uint32_t batches = 0;

 private:
  void build(Instant now) {
    simulation_ = std::make_shared<MatchSimulation>(
        samples::must(build_race(match_.lineup())), match_.lineup(),
        SimulationOptions{receipt_key, frames_per_saved_state(match_.lobby().plan())});
    match_.install(simulation_->run({}), now);
  }

  bool write(Instant now) {
    for (JournalEntry& entry : match_.take_journal()) writing_.emplace_back(now, std::move(entry));
    if (writing_.empty() || now < writing_.front().first + write_time) return false;
    append_journal_record(journal, writing_.front().second);
    match_.journalled(now);
    writing_.pop_front();
    return true;
  }

  bool simulate(Instant now) {
    if (std::optional<Batch> next = match_.take_batch()) {
      REQUIRE_FALSE(running_);
      running_.emplace(now, *std::move(next));
      ++batches;
    }
    if (!running_ || now < running_->first + batch_time) return false;
    match_.accept(simulation_->run(std::exchange(running_, std::nullopt)->second), now);
    return true;
  }

  Match& match_;
  std::shared_ptr<MatchSimulation> simulation_;
  std::deque<std::pair<Instant, JournalEntry>> writing_;
  std::optional<std::pair<Instant, Batch>> running_;
};

}  // namespace pitwall::rig
