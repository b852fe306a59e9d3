#pragma once

#include <array>
#include <string>

#include "server/base/json_writer.hpp"
#include "server/workshop/test_drive.hpp"

namespace pitwall::cli {

struct Spread {
  /// Empty for no samples.
  static std::optional<Spread> of(std::span<const double> samples);

  /// Half the width of the mean's 95% confidence interval, by Student's t. It needs two samples.
  [[nodiscard]] std::optional<double> margin() const;

  std::size_t count = 0;
  double least = 0;
  double most = 0;
  double mean = 0;
  double deviation = 0;
};

/// The drives of one car, each to its first mishap. The first has the seed 1.
struct SetUpDrives {
  [[nodiscard]] std::size_t finishes() const;
  [[nodiscard]] std::optional<Spread> times_s() const;
  /// The mean of the drives that ran that stretch.
  [[nodiscard]] std::optional<double> speed_mps(std::size_t stretch) const;

  std::string name;
  std::vector<TestDrive> drives;
};

/// Two cars, each alone on one track from the same seeded starts.
struct Comparison {
  /// `race` gives all but the cars and the seed. `names` are for people. Throws `Failure`.
  static Comparison run(const RaceSetup& race, const std::array<CarSpec, 2>& cars,
                        const std::array<std::string, 2>& names, std::size_t starts,
                        const Workers& workers);

  /// B's time less A's, over the starts from which both finished.
  [[nodiscard]] std::optional<Spread> difference_s() const;

  [[nodiscard]] JsonObject json() const;
  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string svg() const;
  [[nodiscard]] std::string heading() const;

  std::string track;
  std::string rules;
  std::uint32_t laps = 1;
  double lap_length = 0;
  std::array<SetUpDrives, 2> set_ups;
};

}  // namespace pitwall::cli
