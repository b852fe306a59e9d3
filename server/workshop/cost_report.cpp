#include "server/workshop/cost_report.hpp"

#include <fmt/core.h>

#include "client/offline_drivers.hpp"
#include "server/base/failure.hpp"
#include "server/content/content.hpp"

namespace pitwall::cli {
namespace {

constexpr std::string_view reference_car = "control";
constexpr std::string_view reference_track = "oval";
constexpr std::uint32_t car_cost_frames = 5 * frames_per_second;
/// Longer, since a track's cost differs from place to place.
constexpr std::uint32_t track_cost_frames = 20 * frames_per_second;
constexpr std::uint64_t cost_seed = 1;

/// From the green light, since the countdown would water the mean down.
Result<WorkTally> tally_race(const TrackSpec& track, const CarSpec& car, std::size_t cars,
                             std::uint32_t frames) {
  Result<Race> race = Race::create({.track = track,
                                    .cars = std::vector(cars, car),
                                    .seed = cost_seed,
                                    .rules = or_fail(load_rules("open"))});
  if (!race) return race.error();
  WorkTally tally;
  OfflineDrivers bots(std::vector(cars, Driver::expert), cost_seed);
  while (!race->over() && tally.frames() < frames) {
    race->step(bots.inputs(*race));
    if (race->started() || race->over()) tally.add(race->world().counters());
  }
  return tally;
}

std::optional<CostReport> measure_cost(const TrackSpec& track, const CarSpec& car,
                                       std::string_view builtin, std::uint32_t frames) {
  // A track may have no room for a full grid.
  for (const std::size_t cars : {track.lanes.empty() ? 8 : track.lanes.size(), std::size_t{1}}) {
    const Result<WorkTally> tally = tally_race(track, car, cars, frames);
    if (!tally) continue;
    return CostReport{cars, *tally, builtin,
                      or_fail(tally_race(or_fail(load_track(reference_track)),
                                         or_fail(load_car(reference_car)), cars, frames))};
  }
  return std::nullopt;
}

}  // namespace

std::optional<CostReport> CostReport::of(const CarSpec& car) {
  return measure_cost(or_fail(load_track(reference_track)), car, reference_car, car_cost_frames);
}

std::optional<CostReport> CostReport::of(const TrackSpec& track) {
  return measure_cost(track, or_fail(load_car(track.lanes.empty() ? reference_car : lane_car_name)),
                      reference_track, track_cost_frames);
}

double CostReport::multiple() const {
  return tally.mean(&StepCounters::work) / builtin_tally.mean(&StepCounters::work);
}

JsonObject CostReport::json() const {
  return JsonObject()
      .add("multiple", multiple())
      .add("of", builtin)
      .add("cars", cars)
      .add("frames", tally.frames())
      .add("counters", tally.json());
}

std::string CostReport::text() const {
  std::string line = fmt::format(
      "  cost: {:.1f} times that of {}; with {} racing, a frame's work is {:.0f} on average and {} "
      "at most",
      multiple(), builtin, cars, tally.mean(&StepCounters::work), tally.most(&StepCounters::work));
  if (const std::uint64_t coarse = tally.most(&StepCounters::coarse_bodies); coarse > 0) {
    line += fmt::format(
        "\n  bodies that cost so much that they collide as simpler shapes: up to {} at a time",
        coarse);
  }
  if (const std::uint64_t halted = tally.most(&StepCounters::halted_bodies); halted > 0) {
    line += fmt::format(
        "\n  bodies that cost so much that their frame is cut short, which slows them: up to {} at "
        "a time",
        halted);
  }
  return line;
}

}  // namespace pitwall::cli
