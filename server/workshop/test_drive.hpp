#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pitwall/sim/race.hpp"
#include "server/base/json_writer.hpp"

namespace pitwall::cli {

/// Where a car needed a respawn, or its race ended short of the line.
struct Mishap {
  /// In words: the distance, the route point and the position.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] JsonObject json() const;

  std::string_view kind;  ///< A respawn's event name, `disabled` or `out_of_time`.
  double distance = 0;    ///< Along the route.
  /// The last route point before it. None in lanes, whose points are seldom written by hand.
  std::optional<std::size_t> point;
  Vec3 position;
  std::uint32_t lap = 1;
  double progress = 0;  ///< From 0 at the start line to 1 at the finish.
};

/// One car's race, alone and with no inputs.
struct TestDrive {
  /// The race's distance is cut into this many equal stretches.
  static constexpr std::size_t stretches = 200;

  /// It is given up after `most_mishaps`.
  static Result<TestDrive> run(const RaceSetup& setup, std::size_t most_mishaps);

  Pose start;
  std::optional<double> time_s;   ///< Only if it reached the line with no mishap.
  std::uint32_t flips = 0;        ///< Times that it tipped past 90 deg from the road's normal.
  std::uint32_t turn_rounds = 0;  ///< Times that its nose turned past 90 deg from the route.
  std::vector<Mishap> mishaps;
  /// In each stretch that it reached. Empty for those behind its place on the grid.
  std::vector<std::optional<double>> speeds_mps;
};

/// One lap, which is given up after four mishaps.
Result<TestDrive> test_drive(const TrackSpec& track, const CarSpec& car, std::uint64_t seed,
                             const Rules& rules = {});

/// Mishaps of one kind within a metre of the first, on any lap.
struct MishapSpot {
  /// In the order of the route. The first drive has the seed 1.
  static std::vector<MishapSpot> gather(std::span<const TestDrive> drives);

  [[nodiscard]] JsonObject json() const;

  Mishap first;
  std::vector<std::uint64_t> seeds;  ///< Of each mishap.
};

}  // namespace pitwall::cli
