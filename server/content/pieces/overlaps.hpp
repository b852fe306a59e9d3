#pragma once

#include <span>
#include <utility>
#include <vector>

#include "server/content/pieces/piece.hpp"

namespace pitwall {

/// Two pieces that cover some of the same ground.
struct PieceOverlap {
  /// What a regulation car needs under a bridge.
  static constexpr double headroom = 0.07;

  std::size_t first = 0;
  std::size_t second = 0;  ///< Later in the course.
  /// Wherever they do, the height of each one's road above its own start.
  std::vector<std::pair<double, double>> heights;

  /// Whether one blocks the other, if the second starts `step` above the first. Each piece's own
  /// heights are scaled by its factor.
  [[nodiscard]] bool blocks(double step, double first_factor = 1, double second_factor = 1) const;
};

/// In the order of their second pieces. `starts` is from `place_pieces`. Refuses a course that
/// covers the same ground so often that finding out would take too long.
Result<std::vector<PieceOverlap>> find_overlaps(std::span<const Piece> pieces,
                                                std::span<const Pose> starts,
                                                const LaneLayout& lanes, bool closed);

}  // namespace pitwall
