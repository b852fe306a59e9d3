#pragma once

#include <string>
#include <vector>

#include "pitwall/sim/world_spec.hpp"
#include "pitwall/sim/zone.hpp"

namespace pitwall {

struct RoutePoint {
  Vec3 position;  ///< The middle of the road's surface.
  double width = 0;
  double bank = 0;  ///< Positive raises the right edge.
  double wall_height = 0;
  Material surface;
  Material wall;
};

/// The road, its walls and the checkpoints follow a spline through `route`.
struct TrackSpec {
  std::string name;
  bool closed = true;
  bool road = true;  ///< If false, `bodies` are the whole course.
  std::vector<RoutePoint> route;
  std::vector<BodySpec> bodies;
  std::vector<JointSpec> joints;
  std::vector<ZoneSpec> zones;
  std::optional<Vec3> gravity;  ///< m/s2. The physics version's if left out.
};

struct TrackMeasures {
  double length = 0;  ///< Of one lap, along the middle of the road.
  std::size_t checkpoints = 0;
};

/// Refuses a route that no road can follow.
Result<TrackMeasures> measure_track(const TrackSpec& track);

/// Legal routes that race badly: bends met too steeply or too tight for their road, and bends with
/// no wall. Empty for a track that `measure_track` refuses.
std::vector<Error> track_warnings(const TrackSpec& track);

}  // namespace pitwall
