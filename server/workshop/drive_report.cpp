#include "server/workshop/drive_report.hpp"

#include <fmt/core.h>

namespace pitwall::cli {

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
  std::vector<TestDrive> drives;
  double total_s = 0;
  for (std::uint64_t seed = 1; seed <= starts; ++seed) {
    const Result<TestDrive> drive = test_drive(track, car, seed, rules);
    if (!drive) return drive.error();
    report.tally += {1, drive->time_s ? 1U : 0U, drive->flips, drive->turn_rounds};
    total_s += drive->time_s.value_or(0);
    drives.push_back(*drive);
  }
  if (report.tally.finishes > 0) report.mean_time_s = total_s / report.tally.finishes;
  report.spots = MishapSpot::gather(drives);
  return report;
}

JsonObject DriveReport::json() const {
  JsonArray mishaps;
  for (const MishapSpot& spot : spots) mishaps.add(spot.json());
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
  for (const auto& [first, seeds] : spots) {
    lines += fmt::format("\n    {} x{} at {}, first with seed {}", first.kind, seeds.size(),
                         first.place(), seeds.front());
  }
  return lines;
}

}  // namespace pitwall::cli
