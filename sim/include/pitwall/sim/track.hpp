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
  /// The road's normal before any bank, for loops, corkscrews and wall rides. If left out, the
  /// road is level from side to side, or carries on round a loop.
  std::optional<Vec3> up;
  bool gap = false;  ///< No road or wall leads from this point to the next.
  /// The road's direction here. If left out, the points on either side give it.
  std::optional<Vec3> forward;
};

inline constexpr std::uint32_t max_lanes = 5;
/// A road that is no wider than this has room for one car, and its walls hold that car straight.
inline constexpr double widest_lane = 0.15;

/// Where a lane crosses the start line. A lap leads from there along its route, back to there.
struct LaneSpec {
  std::uint32_t route = 0;  ///< 0 is the track's `route`, and 1 the first of its `lane_routes`.
  std::uint32_t point = 0;
  double ahead = 0;  ///< m past that point.
  bool operator==(const LaneSpec&) const = default;
};

/// Another way from one point of the main route to a later one.
struct BranchSpec {
  std::string name;
  std::uint32_t from = 0;
  std::uint32_t to = 0;           ///< On a closed track, 0 is the end of the lap.
  std::vector<RoutePoint> route;  ///< The points between those two.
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
  std::vector<BranchSpec> branches;
  // Positions on the road. Where a list is empty, the race chooses them.
  std::vector<Vec3> checkpoints;
  std::vector<Vec3> grid;  ///< Front first.
  std::vector<Vec3> respawns;
  /// If there are any, cars start abreast and each is ruled in its own. The first is the start of
  /// `route`. A track with lanes has no branches, and sets no positions.
  std::vector<LaneSpec> lanes;
  /// The lanes to which no changer leads from `route`.
  std::vector<std::vector<RoutePoint>> lane_routes;
};

/// The point that a section of this way counts from. Way 0 is `route`, and the others are the
/// branches, each from its fork, or else the lanes' routes.
inline const RoutePoint& way_point(const TrackSpec& track, std::size_t way, std::size_t point) {
  if (way == 0) return track.route[point];
  if (track.branches.empty()) return track.lane_routes[way - 1][point];
  const BranchSpec& branch = track.branches[way - 1];
  return point == 0 ? track.route[branch.from] : branch.route[point - 1];
}

/// The start of `route`, then each other place at which it crosses the start line beside that one,
/// from left to right. Empty if no road can follow it.
std::vector<LaneSpec> find_lanes(const TrackSpec& track);

struct TrackMeasures {
  double length = 0;  ///< Of one lap, along the middle of the road.
  std::size_t checkpoints = 0;
};

/// Refuses a route that no road can follow, and a place that is not on the road.
Result<TrackMeasures> measure_track(const TrackSpec& track);

/// A place that the rules use, for drawing.
struct TrackMark {
  enum class Kind : std::uint8_t { checkpoint, grid, respawn };

  Kind kind = Kind::checkpoint;
  Pose pose;              ///< On the road's surface, with -Z along it.
  double width = 0;       ///< Of the road there.
  bool declared = false;  ///< Whether the designer set it.
};

/// Every checkpoint but the start and finish lines, then the designer's grid, front first, and
/// respawn places. Empty for a track that `measure_track` refuses.
std::vector<TrackMark> track_marks(const TrackSpec& track);

/// Legal routes that race badly: bends met too steeply or too tight for their road, bends with no
/// wall, bridges too low to pass under, and steps at a fork. Empty for a track that `measure_track`
/// refuses.
std::vector<Error> track_warnings(const TrackSpec& track);

}  // namespace pitwall
