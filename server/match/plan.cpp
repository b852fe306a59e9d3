#include "server/match/plan.hpp"

#include "protocol/receipt_format.hpp"
#include "server/match/frame_clock.hpp"

namespace pitwall {

std::uint32_t frames_per_saved_state(const MatchPlan& plan) {
  // However long the delay, memory holds about this many. A spectator simulates the rest.
  constexpr std::uint32_t states_per_delay = 8;
  const std::uint32_t delay = frames_in(plan.spectator_delay);
  return delay == 0 ? 0 : std::max<std::uint32_t>(frames_per_second, delay / states_per_delay);
}

Lineup lineup_of(const MatchPlan& plan) {
  Lineup lineup{.setup = {.match_id = plan.id,
                          .physics_version = plan.physics_version,
                          .seed = plan.seed,
                          .laps = plan.laps,
                          .track = plan.track.content.ref(),
                          .rounds = plan.rounds,
                          .rules = plan.baked_rules.ref(),
                          .grid = plan.grid},
                .content = {plan.track.content, plan.baked_rules},
                .paved_track = plan.paved_track};
  for (const SeatPlan& seat : plan.seats) {
    lineup.setup.seats.push_back({seat.car.content.ref(), seat.player_id, seat.bot, seat.no_show});
    lineup.content.push_back(seat.car.content);
    lineup.bot_strengths.push_back(seat.bot_strength);
  }
  return lineup;
}

LineupKey key_of(MatchSetup setup) {
  setup.seed = 0;
  for (SeatSetup& seat : setup.seats) seat.player_id.clear();
  return setup_digest(setup);
}

Result<Race> build_race(const Lineup& lineup) {
  const Result<RaceSetup> setup = unbake_setup(
      lineup.setup, lineup.content, lineup.paved_track ? &lineup.paved_track->spec : nullptr);
  if (!setup) return setup.error();
  return Race::create(*setup);
}

}  // namespace pitwall
