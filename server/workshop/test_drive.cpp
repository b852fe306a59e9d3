#include "server/workshop/test_drive.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/race/route.hpp"

namespace pitwall::cli {
namespace {

/// Counts each time that an alignment goes negative, once it has come well back since the last.
class Reversals {
 public:
  void observe(double alignment) {
    if (alignment < 0 && !reversed_) ++count_;
    reversed_ = alignment < (reversed_ ? 0.5 : 0);
  }
  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  std::uint32_t count_ = 0;
  bool reversed_ = false;
};

void note_speed(TestDrive& drive, double progress, double speed_mps) {
  const auto stretch = static_cast<std::size_t>(progress * TestDrive::stretches);
  const std::size_t reached = std::min(stretch + 1, TestDrive::stretches);
  if (drive.speeds_mps.empty()) drive.speeds_mps.resize(reached - 1);
  if (reached > drive.speeds_mps.size()) drive.speeds_mps.resize(reached, speed_mps);
}

/// In the last frame.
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

std::string Mishap::place() const {
  return fmt::format("{:.1f} m, {}at [{:.2f}, {:.2f}, {:.2f}]", distance,
                     point ? fmt::format("after route[{}], ", *point) : "", position.x, position.y,
                     position.z);
}

JsonObject Mishap::json() const {
  return JsonObject()
      .add("kind", kind)
      .add("lap", lap)
      .add("distance", distance)
      .add("route_point", point)
      .add("position", position);
}

Result<TestDrive> TestDrive::run(const RaceSetup& setup, std::size_t most_mishaps) {
  Result<Race> race = Race::create(setup);
  if (!race) return race.error();
  const Route route = *Route::build(setup.track);

  TestDrive drive{.start = race->world().car(0).pose};
  Reversals flips;
  Reversals turn_rounds;
  while (!race->over() && drive.mishaps.size() < most_mishaps) {
    // Before the step, since a respawn moves the car within it.
    const BodyState car = race->world().car(0);
    const double progress = std::clamp(race->standings().front().progress, 0.0, 1.0);
    const double laps = progress * setup.laps;
    const std::uint32_t lap = std::min(static_cast<std::uint32_t>(laps) + 1, setup.laps);
    const Section road = route.at((laps - (lap - 1)) * route.length());
    if (race->started()) note_speed(drive, progress, length(car.velocity));
    const double upright = dot(rotate(car.pose.rotation, {0, 1, 0}), road.up);
    flips.observe(upright);
    if (upright > 0.5)
      turn_rounds.observe(dot(rotate(car.pose.rotation, {0, 0, -1}), road.forward));

    race->step({});
    if (const std::optional<std::string_view> kind = mishap_in(*race)) {
      const auto point = route.has_lanes() ? std::nullopt : std::optional(road.point);
      drive.mishaps.push_back({*kind, road.distance, point, car.pose.position, lap, progress});
    }
  }
  if (drive.mishaps.empty()) drive.time_s = race->standings().front().time_s;
  drive.flips = flips.count();
  drive.turn_rounds = turn_rounds.count();
  return drive;
}

Result<TestDrive> test_drive(const TrackSpec& track, const CarSpec& car, std::uint64_t seed,
                             const Rules& rules) {
  return TestDrive::run({.track = track, .cars = {car}, .seed = seed, .rules = rules}, 4);
}

std::vector<MishapSpot> MishapSpot::gather(std::span<const TestDrive> drives) {
  std::vector<MishapSpot> spots;
  for (std::size_t i = 0; i < drives.size(); ++i) {
    for (const Mishap& mishap : drives[i].mishaps) {
      auto spot = std::ranges::find_if(spots, [&](const MishapSpot& known) {
        return known.first.kind == mishap.kind &&
               std::abs(known.first.distance - mishap.distance) < 1;
      });
      if (spot == spots.end()) spot = spots.insert(spot, {mishap});
      spot->seeds.push_back(i + 1);
    }
  }
  std::ranges::stable_sort(spots, {}, [](const MishapSpot& spot) { return spot.first.distance; });
  return spots;
}

JsonObject MishapSpot::json() const {
  JsonArray all;
  for (const std::uint64_t seed : seeds) all.add(seed);
  return first.json().add("count", seeds.size()).add("seed", seeds.front()).add("seeds", all);
}

}  // namespace pitwall::cli
