#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "pitwall/sim/rules.hpp"
#include "sim/race/places.hpp"

namespace pitwall {

/// The seat in each grid slot, front first.
std::vector<std::uint8_t> draw_grid(std::size_t seats, std::uint64_t seed);

/// The box round a car. The rules follow its middle, so no choice of origin helps a design.
struct CarBox {
  explicit CarBox(const CarMeasures& measures)
      : middle((measures.lower + measures.upper) / 2), size(measures.upper - measures.lower) {}

  [[nodiscard]] double radius() const { return length(size) / 2; }
  /// How far its middle can be from the road's.
  [[nodiscard]] double room_on(const Section& road) const {
    return std::max(road.width - size.x, 0.0) / 2;
  }

  Vec3 middle;
  Vec3 size;
};

/// Whether two cars that face much the same way are inside each other's boxes.
bool overlap(const CarBox& a, const Pose& pose_a, const CarBox& b, const Pose& pose_b);

/// Where a car is put down.
struct Placement {
  RoadPlace spot;
  Pose pose;
};

/// From one of so many rows of the grid to the next.
double grid_stagger(const Route& route, std::size_t rows, const GridRules& grid);

/// How far past the start line a row is.
double slot_distance(std::size_t row, std::size_t rows, double stagger);

/// A car on the plane of the road, `aside` metres right of its middle, and turned left by `skew`.
Pose stand_on_road(const Section& road, double aside, double skew, const CarBox& car);

/// Where the seed puts a car that has the road to itself: anywhere across it, and a little askew.
Placement stand_alone(const Section& road, std::uint64_t seed, const CarBox& car);

/// In the middle of its lane. A seed moves and turns it as far as the lane's walls let it.
Placement stand_in_lane(const Section& road, std::optional<std::uint64_t> seed, const CarBox& car);

/// Columns are numbered round and round, and each lies on the other side of the road from the one
/// before.
Placement stand_in_column(const Section& road, std::size_t column, const GridRules& grid,
                          const CarBox& car);

}  // namespace pitwall
