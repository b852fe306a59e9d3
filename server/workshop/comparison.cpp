#include "server/workshop/comparison.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "server/base/failure.hpp"

namespace pitwall::cli {

std::optional<Spread> Spread::of(std::span<const double> samples) {
  if (samples.empty()) return std::nullopt;
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return Spread{samples.size(), std::ranges::min(samples), std::ranges::max(samples), mean,
                std::sqrt(squares / std::max(count - 1, 1.0))};
}

std::optional<double> Spread::margin() const {
  if (count < 2) return std::nullopt;
  constexpr std::array few{12.706, 4.303, 3.182, 2.776};
  const auto freedom = static_cast<double>(count - 1);
  // Past the table, the start of the Cornish-Fisher series is within 1%.
  const double t =
      count - 2 < few.size() ? few[count - 2] : 1.96 + (2.372 + 2.823 / freedom) / freedom;
  return t * deviation / std::sqrt(freedom + 1);
}

std::size_t SetUpDrives::finishes() const {
  return std::ranges::count_if(drives,
                               [](const TestDrive& drive) { return drive.mishaps.empty(); });
}

std::optional<Spread> SetUpDrives::times_s() const {
  std::vector<double> times;
  for (const TestDrive& drive : drives) {
    if (drive.time_s) times.push_back(*drive.time_s);
  }
  return Spread::of(times);
}

std::optional<double> SetUpDrives::speed_mps(std::size_t stretch) const {
  std::vector<double> speeds;
  for (const TestDrive& drive : drives) {
    if (stretch < drive.speeds_mps.size() && drive.speeds_mps[stretch]) {
      speeds.push_back(*drive.speeds_mps[stretch]);
    }
  }
  const std::optional<Spread> spread = Spread::of(speeds);
  return spread ? std::optional(spread->mean) : std::nullopt;
}

Comparison Comparison::run(const RaceSetup& race, const std::array<CarSpec, 2>& cars,
                           const std::array<std::string, 2>& names, std::size_t starts,
                           const Workers& workers) {
  std::vector<std::optional<Result<TestDrive>>> results(2 * starts);
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> refused = false;
  workers.run([&](std::size_t /*worker*/) {
    RaceSetup setup = race;
    while (!refused) {
      const std::size_t job = next++;
      if (job >= results.size()) return;
      setup.cars = {cars[job % 2]};
      setup.seed = job / 2 + 1;
      if (!results[job].emplace(TestDrive::run(setup, 1))) refused = true;
    }
  });

  Comparison comparison{race.track.name,
                        race.rules.name,
                        race.laps,
                        measure_track(race.track)->length,
                        {{{names[0]}, {names[1]}}}};
  // Jobs are taken in order, so every one before a refusal has run.
  for (std::size_t job = 0; job < results.size(); ++job) {
    Result<TestDrive>& drive = *results[job];
    if (!drive) {
      throw Failure(fmt::format("{} cannot start on {}: {}", names[job % 2], race.track.name,
                                drive.error().message()));
    }
    comparison.set_ups[job % 2].drives.push_back(*std::move(drive));
  }
  return comparison;
}

std::optional<Spread> Comparison::difference_s() const {
  std::vector<double> differences;
  for (std::size_t i = 0; i < set_ups[0].drives.size(); ++i) {
    const std::optional<double> a = set_ups[0].drives[i].time_s;
    const std::optional<double> b = set_ups[1].drives[i].time_s;
    if (a && b) differences.push_back(*b - *a);
  }
  return Spread::of(differences);
}

}  // namespace pitwall::cli
