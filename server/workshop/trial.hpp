#pragma once

#include "server/workshop/test_drive.hpp"

namespace pitwall::cli {

/// One car alone, from the green light to the line or to its first mishap.
struct Trial {
  /// The race's distance is cut into this many equal stretches.
  static constexpr std::size_t stretches = 200;

  static Result<Trial> run(const RaceSetup& setup);

  Pose start;
  std::optional<double> time_s;  ///< Either this or `mishap` is set.
  std::optional<Mishap> mishap;
  std::uint32_t lap = 1;  ///< The one on which it ended.
  double progress = 0;    ///< From 0 at the start line to 1 at the finish.
  /// In each stretch that it reached. Empty for those behind its place on the grid.
  std::vector<std::optional<double>> speeds_mps;
};

}  // namespace pitwall::cli
