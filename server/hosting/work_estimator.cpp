#include "server/hosting/work_estimator.hpp"

namespace pitwall {
namespace {

constexpr std::int32_t trial_frames = 2 * frames_per_second;
/// Ends the trial of costly content early, so that it holds up no other order for long.
constexpr std::uint64_t max_trial_work = 5'000'000;

double race_trial(const Lineup& lineup) {
  Result<Race> race = build_race(lineup);
  if (!race) return 0;
  std::uint64_t total = 0;
  double sum = 0;
  double frames = 0;
  while (!race->over() && race->clock_frames() < trial_frames && total < max_trial_work) {
    // The countdown would water the mean down.
    if (race->clock_frames() == 0) sum = frames = 0;
    race->step({});
    const std::uint64_t work = race->world().counters().work;
    total += work;
    sum += static_cast<double>(work);
    ++frames;
  }
  return frames > 0 ? sum / frames : 0;
}

/// A long countdown would spend the trial's work before any car moved.
Lineup trial_lineup(MatchPlan plan) {
  constexpr std::uint32_t usual_countdown = GridRules{}.countdown_frames;
  if (plan.rules->grid.countdown_frames > usual_countdown) {
    Rules rules = *plan.rules;
    rules.grid.countdown_frames = usual_countdown;
    plan.baked_rules = bake_rules(rules);
    plan.rules = std::make_shared<const Rules>(std::move(rules));
  }
  return lineup_of(plan);
}

}  // namespace

double WorkEstimator::work_per_frame(const MatchPlan& plan) {
  Lineup lineup = trial_lineup(plan);
  lineup.setup.seed = 0;
  lineup.setup.laps = lineup.setup.rounds = 1;
  const LineupKey key = key_of(lineup.setup);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() == max_cached_lineups) known_.clear();
  return known_[key] = race_trial(lineup);
}

}  // namespace pitwall
