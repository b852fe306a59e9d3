#pragma once

#include <vector>

#include "sim/race/route.hpp"

namespace pitwall::cli {

/// A stretch of road that passes over another.
struct Bridge {
  std::size_t way = 0;
  double from = 0;  ///< Along that way.
  double to = 0;
  double clearance = 0;  ///< The least height of its surface above the road below.
  double height = 0;     ///< Of its middle.
};

/// The lowest first, which is the order to draw them in.
std::vector<Bridge> find_bridges(const Route& route);

/// The way's own sections between two distances, with one more at each end.
std::vector<Section> sections_between(const Route& way, double from, double to);

/// A stretch of the middle of the road that lies within one band of height.
struct HeightBand {
  static constexpr std::size_t count = 12;

  std::size_t band = 0;  ///< From 0 at the bottom.
  std::vector<Section> sections;
};

/// Cuts a stretch wherever it passes from one of the bands between two heights into the next.
std::vector<HeightBand> cut_by_height(std::span<const Section> sections, double bottom, double top);

}  // namespace pitwall::cli
