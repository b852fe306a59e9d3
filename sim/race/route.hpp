#pragma once

#include <span>
#include <vector>

#include "pitwall/sim/track.hpp"

namespace pitwall {

/// A straight cut across the road.
struct Section {
  Vec3 centre;
  Vec3 forward;
  Vec3 right;
  Vec3 up;
  double width = 0;
  double wall_height = 0;
  double distance = 0;    ///< From the start line.
  std::size_t point = 0;  ///< The last route point at or before it.

  /// `side` runs from -1 at the left edge to 1 at the right.
  [[nodiscard]] Vec3 across(double side) const { return centre + right * (side * width / 2); }
};

/// A track's spline, cut wherever it has turned by one facet's worth.
class Route {
 public:
  static Result<Route> build(const TrackSpec& track);

  /// From the start line to the end. A closed route's last section lies on its first.
  [[nodiscard]] std::span<const Section> sections() const { return sections_; }
  [[nodiscard]] double length() const { return sections_.back().distance; }
  [[nodiscard]] bool closed() const { return closed_; }
  /// On the facets, not on the spline, so that a car put here rests on the road.
  [[nodiscard]] Section at(double distance) const;

 private:
  std::vector<Section> sections_;
  bool closed_ = false;
};

inline std::string route_field(std::size_t point) { return "route[" + std::to_string(point) + "]"; }

/// How many facets a turn is cut into, where `for_sag` would keep them near the true surface. A
/// tight bend would otherwise put hundreds of slivers under a car.
double facets_for_turn(double turn, double for_sag);

}  // namespace pitwall
