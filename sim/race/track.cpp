#include "pitwall/sim/track.hpp"

#include <algorithm>

#include "sim/math/float_mode.hpp"
#include "sim/math/warnings.hpp"
#include "sim/race/checkpoints.hpp"
#include "sim/race/junctions.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

constexpr long sound_entry_deg = 30;
/// About the height of a car's rollers.
constexpr double sound_wall_height = 0.025;

/// A route's facets, numbered on past the line if it is closed.
class Facets {
 public:
  explicit Facets(const Route& route) : route_(route) {}

  [[nodiscard]] std::size_t count() const { return route_.sections().size() - 1; }
  /// One past the last facet that a car on `facet` can reach within a lap.
  [[nodiscard]] std::size_t horizon(std::size_t facet) const {
    return route_.closed() ? facet + count() : count();
  }
  [[nodiscard]] const Section& start(std::size_t facet) const {
    return route_.sections()[facet % count()];
  }
  [[nodiscard]] const Section& end(std::size_t facet) const {
    return route_.sections()[facet % count() + 1];
  }
  [[nodiscard]] Vec3 edge(std::size_t facet, double side) const {
    return end(facet).across(side) - start(facet).across(side);
  }
  /// Whether the wall on this side bends away from a car that runs along it.
  [[nodiscard]] bool falls_away(std::size_t facet, double side) const {
    const Vec3 bend = normalized(edge(facet + 1, side)) - normalized(edge(facet, side));
    return side * dot(bend, end(facet).right) > 1e-6;
  }

 private:
  const Route& route_;
};

struct BendFault {
  enum class Kind : std::uint8_t { folds, no_wall, steep };

  Kind kind;
  Section at;
  long angle_deg = 0;

  [[nodiscard]] std::string cause() const {
    if (kind == Kind::folds) {
      return "the bend is tighter than half the road's width, so its inner edge folds";
    }
    if (kind == Kind::no_wall) {
      return "the wall of this bend is missing or below a car's rollers, and nobody steers";
    }
    return "a car can meet this bend's wall at " + std::to_string(angle_deg) +
           " deg, and may spin above " + std::to_string(sound_entry_deg) +
           "; give it an outer radius of 7.5 road widths, or a gradual entry";
  }
};

/// One warning for each stretch that has the same fault throughout, at its worst.
void warn_of_bends(const Route& way, std::vector<BendFault> faults, std::vector<Error>& warnings) {
  std::ranges::sort(faults, {},
                    [](const BendFault& it) { return std::pair(it.kind, it.at.distance); });
  for (auto next = faults.begin(); next != faults.end();) {
    BendFault worst = *next;
    Section last = worst.at;
    for (; next != faults.end() && next->kind == worst.kind &&
           (next->at.point <= last.point + 1 || next->at.distance < last.distance + 4 * last.width);
         ++next) {
      worst.angle_deg = std::max(worst.angle_deg, next->angle_deg);
      last = next->at;
    }
    const std::string extent = last.point == worst.at.point ? "" : " to " + way.field(last.point);
    warnings.push_back({way.field(worst.at.point) + extent, worst.cause()});
  }
}

Vec3 along_surface(Vec3 way, const Section& section) {
  return normalized(way - section.up * dot(way, section.up));
}

/// Follows an unsteered car from where it leaves one wall, and warns if it meets the other steeply.
std::optional<BendFault> check_bend_entry(const Facets& facets, std::size_t first, double side) {
  Vec3 way = normalized(facets.edge(first, side));
  double offset = side * facets.end(first).width / 2;
  for (std::size_t facet = first + 1; facet < facets.horizon(first); ++facet) {
    const Section& from = facets.start(facet);
    const Section& to = facets.end(facet);
    way = along_surface(way, to);
    const Vec3 place = from.centre + from.right * offset;
    const double run = dot(to.centre - place, to.forward) / std::max(dot(way, to.forward), 1e-6);
    offset = dot(place + way * run - to.centre, to.right);
    if (std::abs(offset) <= to.width / 2 + 1e-3) continue;

    const Vec3 wall = along_surface(facets.edge(facet, offset > 0 ? 1 : -1), to);
    const auto angle_deg =
        std::lround(degrees(arctangent(length(cross(way, wall)), dot(way, wall))));
    if (to.wall_height < sound_wall_height) {
      return BendFault{BendFault::Kind::no_wall, from};
    }
    if (angle_deg <= sound_entry_deg || to.width <= widest_lane) break;
    return BendFault{BendFault::Kind::steep, from, angle_deg};
  }
  return std::nullopt;
}

}  // namespace

Result<TrackMeasures> measure_track(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<Route> route = Route::build(track);
  if (!route) return route.error();
  const Result<Places> places = Places::locate(track, *route);
  if (!places) return places.error();
  return TrackMeasures{route->length(), Checkpoints(*route, 1, places->checkpoints).per_lap()};
}

std::vector<TrackMark> track_marks(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<Route> route = Route::build(track);
  const Result<Places> places = route ? Places::locate(track, *route) : route.error();
  if (!places) return {};
  std::vector<TrackMark> marks;
  const auto mark = [&](TrackMark::Kind kind, const Section& road, double aside, bool declared) {
    const Quat rotation = rotation_to_axes(road.right, road.up, -road.forward);
    marks.push_back({kind, {road.centre + road.right * aside, rotation}, road.width, declared});
  };
  for (const LaneSpec& lane : track.lanes) {
    mark(TrackMark::Kind::grid, route->lane(lane).at(race_constant("GRID_SETBACK")), 0, true);
  }
  const Checkpoints checkpoints(*route, 1, places->checkpoints);
  for (std::uint32_t way = 0; way < route->ways(); ++way) {
    const std::span<const Section> windows = checkpoints.windows(way);
    const bool declared = std::ranges::count(places->checkpoints, way, &RoadPlace::way) > 0;
    for (const Section& window : windows.subspan(1, windows.size() - 2)) {
      mark(TrackMark::Kind::checkpoint, window, 0, declared);
    }
  }
  for (const RoadPlace& at : places->grid) {
    mark(TrackMark::Kind::grid, road_at(*route, at.way, at.distance), at.aside, true);
  }
  for (const RoadPlace& at : places->respawns) {
    mark(TrackMark::Kind::respawn, road_at(*route, at.way, at.distance), at.aside, true);
  }
  return marks;
}

std::vector<Error> track_warnings(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<Route> route = Route::build(track);
  if (!route || !track.road) return {};
  Junctions junctions(*route);
  std::vector<Error> warnings = junctions.low_bridges();
  std::ranges::move(junctions.steps(), std::back_inserter(warnings));
  for (std::size_t way = 0; way < route->ways(); ++way) {
    const Facets facets(route->way(way));
    std::vector<BendFault> faults;
    for (std::size_t facet = 0; facet + 1 < facets.horizon(1) && facet < facets.count(); ++facet) {
      for (const double side : {-1.0, 1.0}) {
        if (dot(facets.edge(facet, side), facets.start(facet).forward) <= 0) {
          faults.push_back({BendFault::Kind::folds, facets.start(facet)});
        } else if (facets.falls_away(facet, side) &&
                   (facet == 0 || !facets.falls_away(facet - 1, side))) {
          if (const auto fault = check_bend_entry(facets, facet, side)) faults.push_back(*fault);
        }
      }
    }
    warn_of_bends(route->way(way), std::move(faults), warnings);
  }
  return one_for_each_cause(warnings);
}

}  // namespace pitwall
