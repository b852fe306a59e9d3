#include "server/workshop/drive_report.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace pitwall::cli {
namespace {

void add_to_spots(std::vector<DriveReport::Spot>& spots, const Mishap& mishap, std::uint64_t seed) {
  auto spot = std::ranges::find_if(spots, [&](const DriveReport::Spot& known) {
    return known.first.kind == mishap.kind && std::abs(known.first.distance - mishap.distance) < 1;
  });
  if (spot == spots.end()) spot = spots.insert(spot, {mishap, seed});
  ++spot->count;
}

}  // namespace

DriveTally& DriveTally::operator+=(const DriveTally& other) {
  starts += other.starts;
  finishes += other.finishes;
  flips += other.flips;
  turn_rounds += other.turn_rounds;
  return *this;
}

std::string DriveTally::text() const {
  return fmt::format("{} of {} finishes; flips: {}; turn-rounds: {}", finishes, starts, flips,
                     turn_rounds);
}

Result<DriveReport> DriveReport::run(const TrackSpec& track, const CarSpec& car,
                                     std::uint32_t starts, const Rules& rules) {
  DriveReport report{track.name, car.name};
  double total_s = 0;
  for (std::uint64_t seed = 1; seed <= starts; ++seed) {
    const Result<TestDrive> drive = test_drive(track, car, seed, rules);
    if (!drive) return drive.error();
    report.tally += {1, drive->time_s ? 1U : 0U, drive->flips, drive->turn_rounds};
    total_s += drive->time_s.value_or(0);
    for (const Mishap& mishap : drive->mishaps) add_to_spots(report.spots, mishap, seed);
  }
  if (report.tally.finishes > 0) report.mean_time_s = total_s / report.tally.finishes;
  std::ranges::stable_sort(report.spots, {}, [](const Spot& spot) { return spot.first.distance; });
  return report;
}

JsonObject DriveReport::json() const {
  JsonArray mishaps;
  for (const Spot& spot : spots) {
    mishaps.add(JsonObject()
                    .add("kind", spot.first.kind)
                    .add("distance", spot.first.distance)
                    .add("route_point", spot.first.point)
                    .add("position", spot.first.position)
                    .add("seed", spot.seed)
                    .add("count", spot.count));
  }
  return JsonObject()
      .add("track", track)
      .add("car", car)
      .add("starts", tally.starts)
      .add("finishes", tally.finishes)
      .add("flips", tally.flips)
      .add("turn_rounds", tally.turn_rounds)
      .add("mean_time_s", mean_time_s)
      .add("mishaps", mishaps);
}

std::string DriveReport::text() const {
  std::string lines = fmt::format("  {} on {}: {}", car, track, tally.text());
  if (mean_time_s) lines += fmt::format("; mean time: {:.2f} s", *mean_time_s);
  for (const auto& [at, seed, count] : spots) {
    lines += fmt::format(
        "\n    {} x{} at {:.1f} m, after route[{}], at [{:.2f}, {:.2f}, {:.2f}], first with seed "
        "{}",
        at.kind, count, at.distance, at.point, at.position.x, at.position.y, at.position.z, seed);
  }
  return lines;
}

}  // namespace pitwall::cli
