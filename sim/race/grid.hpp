#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/sim/rules.hpp"
#include "sim/race/route.hpp"

namespace pitwall {

/// The seat in each grid slot, front first.
std::vector<std::uint8_t> draw_grid(std::size_t seats, std::uint64_t seed);

/// The box round a car. The rules follow its middle, so no choice of origin helps a design.
struct CarBox {
  explicit CarBox(const CarMeasures& measures)
      : middle((measures.lower + measures.upper) / 2), size(measures.upper - measures.lower) {}

  [[nodiscard]] double radius() const { return length(size) / 2; }

  Vec3 middle;
  Vec3 size;
};

/// How far past the start line a slot is.
double slot_distance(std::size_t slot, std::size_t seats, const GridRules& grid);

/// Where the seed puts a car that has the road to itself: anywhere across it, and a little askew.
Pose stand_alone(const Section& road, std::uint64_t seed, const CarBox& car);

/// A car standing on the road and facing along it. Lanes are numbered round and round, and each
/// lies on the other side of the road from the one before. They span `spread` of its free width.
Pose stand_in_lane(const Section& road, std::size_t lane, std::size_t lanes, double spread,
                   const CarBox& car);

}  // namespace pitwall
