#pragma once

#include "server/base/console.hpp"
#include "server/content/content.hpp"
#include "server/workshop/cost_report.hpp"
#include "server/workshop/drive_report.hpp"

namespace pitwall::cli {

struct DriveOrder {
  std::uint32_t starts = 0;   ///< 0 for no test drives.
  std::vector<CarSpec> cars;  ///< That try a track.
  Rules rules;                ///< Their class holds each car, with or without drives.
  bool has_default_cars = false;
};

/// What checking one file found. Each error's message starts with the file's name.
class Findings {
 public:
  Findings(std::string file, const DriveOrder& order);

  [[nodiscard]] bool ok() const { return !error_; }
  [[nodiscard]] DriveTally tally() const;
  [[nodiscard]] std::string svg() const;
  void print(Console& console) const;

 private:
  void warn_of(const std::vector<Error>& warnings, const std::string& parent = {});
  void drive(const TrackSpec& track, const CarSpec& car);
  void examine(const CarSpec& car);
  void examine(const TrackSpec& track);
  void examine(const SceneSpec& scene);
  void examine(const Rules& rules);

  std::string file_;
  const DriveOrder& order_;
  std::optional<std::string_view> kind_;
  std::string figures_;
  Warnings warnings_;
  MaybeError error_;
  std::optional<TrackSpec> track_;
  std::optional<CostReport> cost_;
  std::optional<JsonObject> rules_;
  std::vector<DriveReport> drives_;
};

}  // namespace pitwall::cli
