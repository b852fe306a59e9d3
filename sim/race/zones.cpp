#include "sim/race/zones.hpp"

#include <utility>

#include "sim/collision/zone_volume.hpp"
#include "sim/dynamics/zone_cuts.hpp"
#include "sim/dynamics/zone_field.hpp"
#include "sim/math/checks.hpp"
#include "sim/race/limit.hpp"

namespace pitwall {
namespace {

constexpr double least_zone_size = 0.001;
constexpr double most_zone_size = 10'000;
/// m that a stretch reaches below the road, and that its cuts may stray from the road's sections.
constexpr double stretch_depth = 0.005;
constexpr double stretch_tolerance = 0.001;
constexpr std::size_t most_skipped_sections = 32;

Result<std::vector<ZoneCut>> cuts_of(const ZoneBox& box) {
  if (auto error = check_pose(box.pose)) return *error;
  for (const double size : {box.size.x, box.size.y, box.size.z}) {
    if (auto error = check_range("box", size, least_zone_size, most_zone_size)) return *error;
  }
  const auto cut = [&](double z) {
    return ZoneCut{normalized(box.pose) * Pose{{0, 0, z}}, box.size.x, box.size.y};
  };
  return std::vector{cut(box.size.z / 2), cut(-box.size.z / 2)};
}

Result<double> distance_of(RouteMark mark, const Route& way, const std::string& field) {
  if (mark.point >= way.points().size()) {
    return Error{field + "_point",
                 "the road's points go from 0 to " + std::to_string(way.points().size() - 1)};
  }
  const std::span<const Section> sections = way.sections();
  const auto at_point = std::ranges::lower_bound(sections.begin(), sections.end() - 1,
                                                 std::size_t{mark.point}, {}, &Section::point);
  const double distance = at_point->distance + mark.distance;
  const double least = way.closed() ? -way.length() : 0;
  // The length is printed rounded, and may be typed so.
  if (!(distance >= least && distance <= way.length() - least + 0.05)) {
    return Error{field, "is " + limit_figure(distance) + " m along a road of " +
                            limit_figure(way.length()) + " m"};
  }
  return way.closed() ? distance - way.length() * std::floor(distance / way.length())
                      : std::min(distance, way.length());
}

/// On a closed route, `to` may lie in the next lap.
std::vector<Section> sections_between(const Route& way, double from, double to) {
  std::vector<Section> found{way.at(from)};
  for (const double lap : {0.0, way.length()}) {
    for (const Section& section : way.sections().subspan(1)) {
      const double distance = lap + section.distance;
      if (distance > from + least_zone_size && distance < to - least_zone_size) {
        found.push_back(section);
      }
    }
  }
  found.push_back(way.at(to > way.length() ? to - way.length() : to));
  return found;
}

/// Whether the cuts between the first and the last lie on the straight cell that joins those two.
bool is_one_cell(std::span<const ZoneCut> cuts) {
  const std::array<Vec3, 4> first = corners_of(cuts.front());
  const std::array<Vec3, 4> last = corners_of(cuts.back());
  return std::ranges::all_of(cuts.subspan(1, cuts.size() - 2), [&](const ZoneCut& cut) {
    const std::array<Vec3, 4> corners = corners_of(cut);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3 astray = across(corners[i] - first[i], normalized(last[i] - first[i]));
      if (length(astray) > stretch_tolerance) return false;
    }
    return true;
  });
}

std::vector<ZoneCut> without_needless_cuts(std::span<const ZoneCut> cuts) {
  std::vector<ZoneCut> kept{cuts.front()};
  for (std::size_t first = 0, next = 2; next < cuts.size(); ++next) {
    if (next - first <= most_skipped_sections && is_one_cell(cuts.subspan(first, next - first + 1)))
      continue;
    first = next - 1;
    kept.push_back(cuts[first]);
  }
  kept.push_back(cuts.back());
  return kept;
}

Result<const Route*> way_named(const Route& route, const std::string& branch) {
  for (std::size_t way = 0; way < route.ways(); ++way) {
    if (route.way(way).name() == branch) return &route.way(way);
  }
  return Error{"branch", "the track has no branch named \"" + branch + "\""};
}

Result<std::vector<ZoneCut>> cuts_of(const RouteStretch& stretch, const Route& route) {
  if (auto error = first_error({check_range("left", stretch.left, -100, 100),
                                check_range("right", stretch.right, -100, 100),
                                check_range("height", stretch.height, least_zone_size, 100)})) {
    return *error;
  }
  if (stretch.right < stretch.left + least_zone_size)
    return Error{"right", "must be more than left"};
  const Result<const Route*> named = way_named(route, stretch.branch);
  if (!named) return named.error();
  const Route& way = **named;
  const Result<double> from = distance_of(stretch.from, way, "from");
  if (!from) return from.error();
  const Result<double> end = stretch.to ? distance_of(*stretch.to, way, "to") : way.length();
  if (!end) return end.error();
  const double to = way.closed() && *end < *from ? *end + way.length() : *end;
  if (to < *from + least_zone_size) {
    return Error{"to", "must come after from, which is at " + limit_figure(*from) + " m"};
  }
  std::vector<ZoneCut> cuts;
  for (const Section& section : sections_between(way, *from, to)) {
    const Vec3 middle = section.across((stretch.left + stretch.right) / 2) +
                        section.up * ((stretch.height - stretch_depth) / 2);
    cuts.push_back({{middle, rotation_to_axes(section.right, section.up, -section.forward)},
                    section.width * (stretch.right - stretch.left) / 2,
                    stretch.height + stretch_depth});
  }
  return without_needless_cuts(cuts);
}

Result<Zone> place_zone(const ZoneSpec& spec, const Route* route) {
  if (const auto* box = std::get_if<ZoneBox>(&spec.place)) {
    Result<std::vector<ZoneCut>> cuts = cuts_of(*box);
    if (!cuts) return cuts.error();
    return Zone{spec.name, *std::move(cuts), spec.effects};
  }
  if (route == nullptr) return Error{"stretch", "needs a track; without one, give a box"};
  Result<std::vector<ZoneCut>> cuts = cuts_of(std::get<RouteStretch>(spec.place), *route);
  if (!cuts) return cuts.error().within("stretch");
  if (auto error = check_zone_effects(spec.effects)) return *error;
  // A magnetic road pulls straight down.
  Zone zone{spec.name, *std::move(cuts), spec.effects};
  zone.effects.push.y -= std::exchange(zone.effects.magnet, 0);
  return zone;
}

}  // namespace

MaybeError place_zones(std::span<const ZoneSpec> zones, const Route* route, WorldSpec& world) {
  if (auto error = check_zone_count(world.zones.size() + zones.size())) return error;
  std::size_t cuts = 0;
  for (const ZoneSpec& spec : zones) {
    Result<Zone> zone = place_zone(spec, route);
    if (!zone) return zone.error().within(item_path("zones", spec.name));
    // Counted as they are made, since each stretch may have a cut for every section of the road.
    cuts += zone->cuts.size();
    if (auto error = check_zone_cut_count(cuts)) return error;
    world.zones.push_back(*std::move(zone));
  }
  return std::nullopt;
}

}  // namespace pitwall
