#include "server/workshop/trial.hpp"

#include <algorithm>

#include "sim/race/route.hpp"

namespace pitwall::cli {
namespace {

void note_speed(Trial& trial, double speed_mps) {
  const auto stretch = static_cast<std::size_t>(trial.progress * Trial::stretches);
  const std::size_t reached = std::min(stretch + 1, Trial::stretches);
  if (trial.speeds_mps.empty()) trial.speeds_mps.resize(reached - 1);
  if (reached > trial.speeds_mps.size()) trial.speeds_mps.resize(reached, speed_mps);
}

std::optional<std::string_view> mishap_in(const Race& race) {
  for (const RaceEvent& event : race.events()) {
    if (is_mishap(event.kind)) return event_name(event.kind);
  }
  if (!race.over()) return std::nullopt;
  const RacerStatus status = race.standings().front().status;
  if (status == RacerStatus::finished) return std::nullopt;
  return status == RacerStatus::running ? "out_of_time" : status_name(status);
}

}  // namespace

Result<Trial> Trial::run(const RaceSetup& setup) {
  Result<Race> race = Race::create(setup);
  if (!race) return race.error();
  const Route route = *Route::build(setup.track);
  Trial trial{.start = race->world().car(0).pose};
  while (!race->over()) {
    // Before the step, since a ruling moves the car within it.
    const BodyState car = race->world().car(0);
    trial.progress = std::clamp(race->standings().front().progress, 0.0, 1.0);
    if (race->started()) note_speed(trial, length(car.velocity));
    race->step({});
    if (const std::optional<std::string_view> kind = mishap_in(*race)) {
      const double laps = trial.progress * setup.laps;
      trial.lap = std::min(static_cast<std::uint32_t>(laps) + 1, setup.laps);
      const Section road = route.at((laps - (trial.lap - 1)) * route.length());
      trial.mishap = {*kind, road.distance, road.point, car.pose.position};
      return trial;
    }
  }
  trial.time_s = race->standings().front().time_s;
  trial.lap = setup.laps;
  trial.progress = 1;
  return trial;
}

}  // namespace pitwall::cli
