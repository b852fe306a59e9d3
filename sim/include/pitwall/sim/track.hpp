#pragma once

#include <string>
#include <vector>

#include "pitwall/sim/world_spec.hpp"

namespace pitwall {

struct RoutePoint {
  Vec3 position;  ///< The middle of the road's surface.
  double width = 0;
  double bank = 0;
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
};

}  // namespace pitwall
