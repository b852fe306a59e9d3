#pragma once

#include <span>
#include <vector>

#include "server/content/pieces/piece.hpp"

namespace pitwall {

/// A circular arc, or a straight line. A positive turn is to the right.
struct Arc {
  double length = 0;
  double turn = 0;
};

Arc arc_of_radius(double radius, double turn);
/// Two equal arcs that go `length` ahead and `shift` to the right, and end as they started.
std::vector<Arc> s_bend(double length, double shift);

/// The gradient at a share of a strand's length, in heights for each length. Between two knots it
/// changes evenly, so the road there is a parabola.
struct GradientKnot {
  double share = 0;
  double gradient = 0;
};

/// The line that one or more lanes follow side by side: a plan that is drawn on a sheet, a height
/// above the sheet, and the sheet's own bending.
struct Strand {
  double start = 0;  ///< To the right of the piece's middle.
  std::vector<Arc> plan;
  std::span<const GradientKnot> profile;
  double height = 0;
  std::vector<Arc> sheet;  ///< As seen from the side. A positive turn is upward.
  double gap_from = 1;     ///< The share after which there is no road.

  [[nodiscard]] double length() const;
  /// `aside` to the right of the strand, at `distance` along its plan.
  [[nodiscard]] StrandPoint at(double distance, double aside) const;
  /// Wherever the curvature changes, and between those as a spline and `spacing` need.
  [[nodiscard]] std::vector<StrandPoint> trace(double aside, double spacing) const;
};

}  // namespace pitwall
