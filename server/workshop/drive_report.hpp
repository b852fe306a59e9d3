#pragma once

#include <string>
#include <vector>

#include "server/base/json_writer.hpp"
#include "server/workshop/test_drive.hpp"

namespace pitwall::cli {

struct DriveTally {
  std::uint32_t starts = 0;
  std::uint32_t finishes = 0;
  std::uint32_t flips = 0;
  std::uint32_t turn_rounds = 0;

  DriveTally& operator+=(const DriveTally& other);
  [[nodiscard]] std::string text() const;
};

/// The test drives of one car on one track, with the seeds from 1 to `starts`.
struct DriveReport {
  static Result<DriveReport> run(const TrackSpec& track, const CarSpec& car, std::uint32_t starts,
                                 const Rules& rules = {});

  [[nodiscard]] JsonObject json() const;
  [[nodiscard]] std::string text() const;

  std::string track;
  std::string car;
  DriveTally tally;
  std::optional<double> mean_time_s;
  std::vector<MishapSpot> spots;
};

}  // namespace pitwall::cli
