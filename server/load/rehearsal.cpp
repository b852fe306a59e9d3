#include "server/load/rehearsal.hpp"

#include "client/bot_driver.hpp"

namespace pitwall {

Result<Rehearsal> rehearse(const MatchOrder& order, const std::filesystem::path& content) {
  Config config;
  config.content = content;
  TrackCache tracks;
  const Result<MatchPlan> plan = plan_match(order, config, tracks);
  if (!plan) return plan.error();
  Result<Race> race = build_race(lineup_of(*plan));
  if (!race) return race.error();

  Rehearsal rehearsal{.seed = plan->seed};
  rehearsal.inputs.resize(race->seats());
  OfflineBots bots(plan->seed);
  for (std::size_t seat = 0; seat < race->seats(); ++seat)
    bots.add(static_cast<std::uint8_t>(seat));
  while (!race->over()) {
    const std::vector<Input> inputs = bots.inputs(*race);
    for (const Input& input : inputs) {
      rehearsal.inputs[input.seat].push_back({race->frame(), race->frame(), input});
    }
    race->step(inputs);
  }
  rehearsal.final_hash = race->hash();
  return rehearsal;
}

}  // namespace pitwall
