#pragma once

#include <vector>

#include "sim/race/facet_tree.hpp"

namespace pitwall {

/// A part of a facet's length, from 0 at its start to 1 at its end.
struct Interval {
  double from = 0;
  double to = 1;
  bool operator==(const Interval&) const = default;
};

/// Where roads meet: at forks, joins and level crossings, no wall stands on another road.
class Junctions {
 public:
  explicit Junctions(const Route& route) : route_(route), tree_(route, 0) {}

  /// What is left of a facet's wall on one side, -1 or 1. Refuses a route that overlaps itself so
  /// often that finding out would take too long.
  Result<std::vector<Interval>> standing_wall(FacetTree::Facet facet, double side);

  /// One for each place where a road crosses another too low for a car to pass under it.
  std::vector<Error> low_bridges();
  /// One for each end of a branch that overlaps another road at a different height.
  std::vector<Error> steps();

 private:
  [[nodiscard]] std::span<const Section> ends_of(FacetTree::Facet facet) const {
    return route_.way(facet.way).sections().subspan(facet.index, 2);
  }
  [[nodiscard]] bool can_meet(FacetTree::Facet a, FacetTree::Facet b) const;
  /// Calls `visit` with each other road that the line runs over or under, within `reach`, and with
  /// the part of the line that does.
  template <class Visit>
  void for_each_crossed(FacetTree::Facet facet, Vec3 from, Vec3 to, double reach, Visit visit);

  Route route_;
  FacetTree tree_;
  std::size_t tests_left_ = 20'000'000;
};

}  // namespace pitwall
