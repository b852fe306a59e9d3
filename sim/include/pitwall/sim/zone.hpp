#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pitwall/sim/geometry.hpp"

namespace pitwall {

/// What a zone does. Vectors are in its own axes, which are a car's: +X right, +Y up, -Z forward.
/// Forces are accelerations, so that they treat light and heavy cars alike.
struct ZoneEffects {
  Vec3 push;                   ///< m/s2
  double magnet = 0;           ///< m/s2, toward the middle of a box, or onto the road of a stretch.
  double top_speed = 25;       ///< m/s: `push` and `magnet` add no speed beyond this.
  Vec3 wind;                   ///< m/s
  double drag = 0;             ///< 1/s: how fast a body takes on the velocity of `wind`.
  Vec3 conveyor;               ///< m/s: the velocity of the fixed floor in it.
  double grip = 1;             ///< A factor on friction with that floor.
  std::uint32_t recharge = 0;  ///< Charge each second.
  double repair = 0;           ///< J each second, for each damaged part.
  bool out = false;            ///< A car that enters it has left the course.
  bool operator==(const ZoneEffects&) const = default;
};

struct ZoneBox {
  Pose pose;  ///< Of its middle.
  Vec3 size;  ///< Full edge lengths.
};

/// So many metres along the road from a route point.
struct RouteMark {
  std::uint32_t point = 0;
  double distance = 0;
};

/// A length of road, with the air above it.
struct RouteStretch {
  std::string branch;  ///< Empty for the main route.
  RouteMark from;
  std::optional<RouteMark> to;  ///< The end of the road if left out.
  double left = -1;             ///< Across the road, from -1 at its left edge to 1 at its right.
  double right = 1;
  double height = 0.1;
};

/// A zone as a designer places it.
struct ZoneSpec {
  std::string name;
  std::variant<ZoneBox, RouteStretch> place;
  ZoneEffects effects;
};

/// A rectangle across a zone.
struct ZoneCut {
  Pose pose;  ///< Of its middle, with -Z along the zone.
  double width = 0;
  double height = 0;
};

/// A zone in a world: the space between each cut and the next.
struct Zone {
  std::string name;
  std::vector<ZoneCut> cuts;
  ZoneEffects effects;
};

/// What the zones that a car is in do to it, beside moving it.
struct ZoneVisit {
  std::uint32_t recharge = 0;
  double repair = 0;
  bool out = false;
};

}  // namespace pitwall
