#pragma once

#include <cstdint>
#include <vector>

#include "sim/race/route.hpp"

namespace pitwall {

/// A place on the road.
struct RoadPlace {
  std::uint32_t way = 0;
  double distance = 0;  ///< From the start line, as the main route counts it.
  double aside = 0;     ///< To the right of the middle.
};

/// The positions that a designer set, found on the road.
struct Places {
  static Result<Places> locate(const TrackSpec& track, const Route& route);

  std::vector<RoadPlace> checkpoints;  ///< By distance.
  std::vector<RoadPlace> grid;      ///< Front first. One behind the line has a negative distance.
  std::vector<RoadPlace> respawns;  ///< By distance.
};

/// The cut across the road at a distance that may run through the laps, or be negative. Outside the
/// stretch that a branch stands for, it is on the main route.
Section road_at(const Route& route, std::uint32_t way, double distance);

/// The way that `road_at` takes, and the distance along it.
struct WayDistance {
  std::uint32_t way = 0;
  double distance = 0;
};
WayDistance way_at(const Route& route, std::uint32_t way, double distance);

}  // namespace pitwall
