#pragma once

#include <array>
#include <span>
#include <vector>

#include "pitwall/sim/zone.hpp"
#include "sim/math/bounds.hpp"

namespace pitwall {

/// The space that a zone fills: a chain of convex cells, one between each two cuts, under a tree of
/// bounding boxes. Each query adds the boxes that it reads to `tests`.
class ZoneVolume {
 public:
  struct Cell {
    struct Plane {
      Vec3 outward;
      double offset = 0;
    };
    std::array<Plane, 6> planes;
    Mat3 axes;  ///< The zone's own, here.

    /// The share of the straight path that lies inside. A point is a path with no travel.
    [[nodiscard]] double share_of(Vec3 from, Vec3 travel) const;
  };

  explicit ZoneVolume(std::span<const ZoneCut> cuts);

  [[nodiscard]] const Bounds& bounds() const { return tree_[1]; }
  [[nodiscard]] std::span<const Bounds> cell_bounds() const {
    return std::span(tree_).subspan(cells_.size());
  }

  /// Calls `visit` with each cell that the path crosses, and the share of the path in it. Where a
  /// zone overlaps itself, the shares still add up to 1 at most.
  template <class Visit>
  void trace(Vec3 from, Vec3 travel, int& tests, Visit visit) const {
    const Bounds path = Bounds{from, from}.swept(travel);
    double left = 1;
    // Depth first: down to the first child, or up past all second children and across.
    for (std::size_t node = 1; node != 0 && left > 0;) {
      ++tests;
      const bool meets = tree_[node].overlaps(path);
      if (meets && node < cells_.size()) {
        node *= 2;
        continue;
      }
      if (meets) {
        const Cell& cell = cells_[node - cells_.size()];
        tests += tests_for_a_cell;
        const double share = std::min(cell.share_of(from, travel), left);
        if (share > 0) visit(cell, share);
        left -= share;
      }
      while (node % 2 == 1) node /= 2;
      if (node != 0) ++node;
    }
  }

  bool meets(Vec3 from, Vec3 travel, int& tests) const;
  [[nodiscard]] bool holds(Vec3 point) const {
    int tests = 0;
    return meets(point, {}, tests);
  }

 private:
  static constexpr int tests_for_a_cell = 4;

  std::vector<Cell> cells_;
  std::vector<Bounds> tree_;  ///< The children of n are 2n and 2n + 1. The cells' own come last.
};

/// Anticlockwise as seen from behind, from the lower left.
std::array<Vec3, 4> corners_of(const ZoneCut& cut);

}  // namespace pitwall
