#include "sim/race/junctions.hpp"

#include <algorithm>
#include <array>

#include "sim/math/number_text.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

/// A wall that lies along the edge of another road, within this, stays.
constexpr double edge_tolerance = 1e-5;
/// A route crosses itself at 15 degrees or more. At less, it runs in lanes, whose walls stay.
constexpr double crossing_cosine = 0.966;
/// The step between two roads that a car can drive over.
constexpr double level_tolerance = 0.002;

/// Keeps the part of `interval` in which a value that changes linearly is not negative.
void keep_positive(Interval& interval, double at_start, double at_end) {
  if (at_start < 0 && at_end < 0) {
    interval = {1, 0};
  } else if (at_start < 0) {
    interval.from = std::max(interval.from, at_start / (at_start - at_end));
  } else if (at_end < 0) {
    interval.to = std::min(interval.to, at_start / (at_start - at_end));
  }
}

/// The part of a line that is over or under the facet between two sections.
Interval within_facet(std::span<const Section> ends, Vec3 from, Vec3 to) {
  Interval inside;
  keep_positive(inside, ends[0].ahead(from), ends[0].ahead(to));
  keep_positive(inside, -ends[1].ahead(from), -ends[1].ahead(to));
  for (const double side : {-1.0, 1.0}) {
    const Vec3 corner = ends[0].across(side);
    const Vec3 inward = normalized(cross(ends[0].up, ends[1].across(side) - corner)) * side;
    keep_positive(inside, dot(from - corner, inward) - edge_tolerance,
                  dot(to - corner, inward) - edge_tolerance);
  }
  return inside;
}

}  // namespace

bool Junctions::can_meet(FacetTree::Facet a, FacetTree::Facet b) const {
  const Section& of_a = ends_of(a)[0];
  const Section& of_b = ends_of(b)[0];
  if (of_b.gap || dot(of_a.up, of_b.up) < 0.5) return false;
  if (a.way != b.way && !route_.has_lanes()) return true;
  if (std::abs(dot(of_a.forward, of_b.forward)) > crossing_cosine) return false;
  if (a.way != b.way) return true;
  // The inner edge of a tight bend folds over the road just beside it, which is no crossing.
  const Route& way = route_.way(a.way);
  const double apart = std::abs(of_a.distance - of_b.distance);
  return std::min(apart, way.closed() ? way.length() - apart : apart) > pi * of_a.width;
}

template <class Visit>
void Junctions::for_each_crossed(FacetTree::Facet facet, Vec3 from, Vec3 to, double reach,
                                 Visit visit) {
  Bounds region;
  region.add(from);
  region.add(to);
  tree_.for_each_near(region.grown(reach), [&](FacetTree::Facet other) {
    if (tests_left_ == 0) return false;
    --tests_left_;
    if (!can_meet(facet, other)) return true;
    const Interval part = within_facet(ends_of(other), from, to);
    if (part.from >= part.to) return true;
    const Vec3 middle = from + (to - from) * ((part.from + part.to) / 2);
    visit(other, part, route_.way(other.way).abreast(other.index, middle).above(middle));
    return true;
  });
}

Result<std::vector<Interval>> Junctions::standing_wall(FacetTree::Facet facet, double side) {
  const std::span<const Section> ends = ends_of(facet);
  const double wall_height = std::max(ends[0].wall_height, ends[1].wall_height);
  if (ends[0].gap || wall_height == 0) return std::vector<Interval>{};

  // A branch may rise or sink as it leaves, and its wall is in the way until it has cleared.
  std::vector<Interval> open;
  for_each_crossed(facet, ends[0].across(side), ends[1].across(side), wall_height,
                   [&](FacetTree::Facet other, Interval part, double height) {
                     const bool is_fork = other.way != facet.way && !route_.has_lanes();
                     const double reach = is_fork ? wall_height : level_tolerance;
                     if (std::abs(height) <= reach) open.push_back(part);
                   });
  if (tests_left_ == 0) return Error{"route", "passes over the same ground too many times"};

  std::ranges::sort(open, {}, [](Interval part) { return std::pair(part.from, part.to); });
  open.push_back({1, 1});
  const double sliver = edge_tolerance / length(ends[1].centre - ends[0].centre);
  std::vector<Interval> standing;
  double from = 0;
  for (const Interval part : open) {
    if (part.from - from > sliver || open.size() == 1) standing.push_back({from, part.from});
    from = std::max(from, part.to);
  }
  return standing;
}

std::vector<Error> Junctions::low_bridges() {
  constexpr double car_height = race_constant("ROAD_HEADROOM");
  std::vector<Error> warnings;
  for (std::uint32_t way = 0; way < route_.ways(); ++way) {
    double quiet_until = 0;
    for (std::uint32_t index = 0; index < route_.way(way).facets(); ++index) {
      const std::span<const Section> ends = ends_of({way, index});
      const auto warn = [&](FacetTree::Facet other, Interval /*part*/, double height) {
        const Section& below = ends_of(other)[0];
        if (height <= level_tolerance || height >= std::max(car_height, below.wall_height) ||
            std::abs(dot(ends[0].forward, below.forward)) > crossing_cosine ||
            ends[0].distance < quiet_until) {
          return;
        }
        quiet_until = ends[1].distance + 4 * below.width;
        warnings.push_back({route_.way(way).field(ends[0].point),
                            "the road crosses " + number_text(std::floor(height * 1000 + 0.5)) +
                                " mm above " + route_.way(other.way).field(below.point) +
                                ", so one blocks the other; make them level, or raise it"});
      };
      if (ends[0].gap) continue;
      for_each_crossed({way, index}, ends[0].centre, ends[1].centre,
                       std::max(car_height, ends[0].wall_height), warn);
    }
  }
  return warnings;
}

std::vector<Error> Junctions::steps() {
  constexpr double car_height = race_constant("ROAD_HEADROOM");
  std::vector<Error> warnings;
  for (std::uint32_t way = 1; way < route_.ways() && !route_.has_lanes(); ++way) {
    const Route& branch = route_.way(way);
    std::array<double, 2> highest{};  // By half of the branch.
    for (std::uint32_t index = 0; index < branch.facets(); ++index) {
      const std::span<const Section> ends = ends_of({way, index});
      double& step = highest[ends[0].distance < branch.length() / 2 ? 0 : 1];
      const auto measure = [&](FacetTree::Facet other, Interval /*part*/, double height) {
        const bool runs_along = dot(ends[0].forward, ends_of(other)[0].forward) > crossing_cosine;
        if (runs_along && std::abs(height) < car_height) step = std::max(step, std::abs(height));
      };
      if (ends[0].gap) continue;
      for (const double side : {-1.0, 1.0}) {
        for_each_crossed({way, index}, ends[0].across(side), ends[1].across(side), car_height,
                         measure);
      }
    }
    for (std::size_t half = 0; half < 2; ++half) {
      if (highest[half] <= level_tolerance) continue;
      warnings.push_back({branch.field(half * (branch.points().size() - 1)),
                          "the branch makes a step of " +
                              number_text(std::floor(highest[half] * 1000 + 0.5)) +
                              " mm in the road that it overlaps; keep it level with that road "
                              "until it is clear"});
    }
  }
  return warnings;
}

}  // namespace pitwall
