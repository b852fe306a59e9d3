#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/race/route.hpp"

namespace pitwall {

/// How far one car has come.
struct Progress {
  /// The last checkpoint passed, counted on through the laps. The start line is 0, and counts as
  /// passed from the outset, wherever the car stands.
  std::uint32_t checkpoint = 0;
  Vec3 place;
  double distance = 0;  ///< From the start line, through the laps.
};

/// Windows across the road that must be passed in order. Only the next one counts, so going back
/// and crossing one again gains nothing.
class Checkpoints {
 public:
  Checkpoints(const Route& route, std::uint32_t laps);

  [[nodiscard]] std::uint32_t per_lap() const {
    return static_cast<std::uint32_t>(windows_.size() - 1);
  }
  [[nodiscard]] std::uint32_t finish() const { return per_lap() * laps_; }
  /// Its `distance` is within the lap.
  [[nodiscard]] const Section& window(std::uint32_t checkpoint) const;
  [[nodiscard]] double distance_to(std::uint32_t checkpoint) const;

  /// The progress of a car that is put down `past` metres after a checkpoint.
  [[nodiscard]] Progress put_down(std::uint32_t checkpoint, double past, Vec3 place) const;
  /// Moves the car in a straight line. If that ends its race, gives the share of the move after
  /// which it did.
  std::optional<double> cast_shape(Progress& progress, Vec3 to) const;
  [[nodiscard]] bool has_fallen(const Progress& progress) const;

 private:
  [[nodiscard]] double distance_at(std::uint32_t checkpoint, Vec3 place) const;

  std::vector<Section> windows_;  ///< From the start line to the lap's end.
  std::uint32_t laps_;
  bool closed_;
};

}  // namespace pitwall
