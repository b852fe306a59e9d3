#pragma once

#include <vector>

#include "server/content/layout/layout.hpp"

namespace pitwall {

/// A piece as a car meets it.
struct Visit {
  const LayoutPiece* piece = nullptr;
  bool reversed = false;  ///< The car enters at its second end.

  [[nodiscard]] PieceEnd entry() const { return piece->end(reversed ? 1 : 0); }
  [[nodiscard]] PieceEnd exit() const { return piece->end(reversed ? 0 : 1); }
  bool operator==(const Visit&) const = default;
};

/// One way to join pieces into a closed course.
struct Circuit {
  std::vector<Visit> visits;  ///< From the start line.
  double cost = 0;            ///< How badly its joins fit. About 1 for each 10 cm.
};

/// Ends that are further apart than this, in metres, were not snapped together.
inline constexpr double snapped_distance = 0.025;

/// The best-fitting few of the circuits that use the most pieces. There are several where ends
/// coincide in plan. Refuses an open layout, and names the piece at which it stops.
Result<std::vector<Circuit>> find_circuits(const Layout& layout);

}  // namespace pitwall
