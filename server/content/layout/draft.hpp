#pragma once

#include <string>
#include <vector>

#include "server/content/layout/order.hpp"

namespace pitwall {

/// A circuit on its way to being a list of pieces that closes.
struct Draft {
  /// Its slopes all climb and its banks all tilt up, until the stages below have run.
  explicit Draft(const Circuit& circuit);

  LaneLayout lanes;
  std::vector<Piece> pieces;
  /// For each piece. A straight that fills a gap has the visit before it.
  std::vector<Visit> visits;
  /// Where the layout has each piece start, as seen from the start line.
  std::vector<Vec3> drawn_starts;
  double cost = 0;  ///< How unlikely it is that the designer meant this.
  std::vector<std::string> assumptions;
  std::vector<Error> doubts;
};

// The stages, in their order.

/// Pairs the banks, so that the course is level again after each pair.
void tilt_banks(Draft& draft);
/// Decides which slopes climb. `has_levels` is the layout's.
MaybeError choose_heights(Draft& draft, bool has_levels);
/// Stretches straights, so that the course follows the layout and meets its own start.
MaybeError close_gaps(Draft& draft);

}  // namespace pitwall
