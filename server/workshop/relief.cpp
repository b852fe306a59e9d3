#include "server/workshop/relief.hpp"

#include <algorithm>

#include "sim/race/facet_tree.hpp"

namespace pitwall::cli {
namespace {

/// Roads that are nearer than this cross on the level.
constexpr double least_bridge_height = 0.01;
constexpr double most_bridge_samples = 20'000;

/// How far straight down the next road is.
std::optional<double> drop_to_road(const Route& route, const FacetTree& facets, Vec3 place) {
  Bounds plumb_line;
  plumb_line.add(place);
  plumb_line.add(Vec3{place.x, -1e9, place.z});
  std::optional<double> least;
  facets.for_each_near(plumb_line, [&](FacetTree::Facet facet) {
    const Route& way = route.way(facet.way);
    const Section& start = way.sections()[facet.index];
    if (start.gap || std::abs(start.up.y) < 0.2) return true;
    const Vec3 foot = place - Vec3{0, start.above(place) / start.up.y, 0};
    const Section cut = way.abreast(facet.index, foot);
    const double drop = cut.above(place) / cut.up.y;
    if (drop > least_bridge_height && std::abs(cut.ahead(foot)) < least_bridge_height &&
        std::abs(cut.aside(foot)) < cut.width / 2) {
      least = std::min(least.value_or(drop), drop);
    }
    return true;
  });
  return least;
}

}  // namespace

std::vector<Bridge> find_bridges(const Route& route) {
  const FacetTree facets(route, 0);
  std::vector<Bridge> bridges;
  for (std::size_t index = 0; index < route.ways(); ++index) {
    const Route& way = route.way(index);
    for (double distance = 0; distance < way.length();) {
      const Section cut = way.at(distance);
      for (const double side : {-0.8, 0.0, 0.8}) {
        const std::optional<double> drop = drop_to_road(route, facets, cut.across(side));
        if (!drop || cut.gap) continue;
        const double from = std::max(distance - cut.width / 2, 0.0);
        if (bridges.empty() || bridges.back().way != index || bridges.back().to < from) {
          bridges.push_back({index, from, distance, *drop});
        }
        bridges.back().to = std::min(distance + cut.width / 2, way.length());
        bridges.back().clearance = std::min(bridges.back().clearance, *drop);
      }
      distance += std::max(cut.width / 4, way.length() / most_bridge_samples);
    }
  }
  for (Bridge& bridge : bridges) {
    bridge.height = route.way(bridge.way).at((bridge.from + bridge.to) / 2).centre.y;
  }
  std::ranges::stable_sort(bridges, {}, &Bridge::height);
  return bridges;
}

std::vector<Section> sections_between(const Route& way, double from, double to) {
  std::vector<Section> sections{way.at(from)};
  for (const Section& section : way.sections().subspan(way.facet_at(from))) {
    if (section.distance >= to) break;
    if (section.distance > from) sections.push_back(section);
  }
  sections.push_back(way.at(to));
  return sections;
}

std::vector<HeightBand> cut_by_height(std::span<const Section> sections, double bottom,
                                      double top) {
  const double thickness = (top - bottom) / HeightBand::count;
  const auto band_of = [&](const Section& section) {
    return static_cast<std::size_t>(
        std::clamp((section.centre.y - bottom) / thickness, 0.0, HeightBand::count - 1.0));
  };
  std::vector<HeightBand> bands;
  for (std::size_t i = 0; i + 1 < sections.size(); ++i) {
    const Section& from = sections[i];
    const Section& to = sections[i + 1];
    if (from.gap) continue;
    if (i == 0 || sections[i - 1].gap) bands.push_back({band_of(from), {from}});
    while (bands.back().band != band_of(to)) {
      const std::size_t band = bands.back().band;
      const std::size_t next = band_of(to) > band ? band + 1 : band - 1;
      const double border = bottom + thickness * static_cast<double>(std::max(band, next));
      const double share = (border - from.centre.y) / (to.centre.y - from.centre.y);
      Section cut = from;
      cut.centre += (to.centre - from.centre) * share;
      cut.distance += (to.distance - from.distance) * share;
      bands.back().sections.push_back(cut);
      bands.push_back({next, {cut}});
    }
    bands.back().sections.push_back(to);
  }
  return bands;
}

}  // namespace pitwall::cli
