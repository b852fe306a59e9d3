#include "server/workshop/test_drive.hpp"

#include "sim/race/route.hpp"

namespace pitwall::cli {
namespace {

constexpr std::size_t most_mishaps = 4;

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

}  // namespace

Result<TestDrive> test_drive(const TrackSpec& track, const CarSpec& car, std::uint64_t seed,
                             const Rules& rules) {
  Result<Race> race = Race::create({.track = track, .cars = {car}, .seed = seed, .rules = rules});
  if (!race) return race.error();
  const Route route = *Route::build(track);

  TestDrive drive;
  Reversals flips;
  Reversals turn_rounds;
  Mishap here;
  while (!race->over() && drive.mishaps.size() < most_mishaps) {
    // Before the step, since a respawn moves the car within it.
    const Pose pose = race->world().car(0).pose;
    const Section road = route.at(race->standings().front().progress * route.length());
    here = {"", road.distance, road.point, pose.position};
    const double upright = dot(rotate(pose.rotation, {0, 1, 0}), road.up);
    flips.observe(upright);
    if (upright > 0.5) turn_rounds.observe(dot(rotate(pose.rotation, {0, 0, -1}), road.forward));

    race->step({});
    for (const RaceEvent& event : race->events()) {
      if (!is_mishap(event.kind)) continue;
      here.kind = event_name(event.kind);
      drive.mishaps.push_back(here);
    }
  }

  const Standing standing = race->standings().front();
  if (race->over() && standing.status != RacerStatus::finished) {
    here.kind = standing.status == RacerStatus::disabled ? "disabled" : "out_of_time";
    drive.mishaps.push_back(here);
  }
  if (drive.mishaps.empty()) drive.time_s = standing.time_s;
  drive.flips = flips.count();
  drive.turn_rounds = turn_rounds.count();
  return drive;
}

}  // namespace pitwall::cli
