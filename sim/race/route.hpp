#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "pitwall/sim/track.hpp"

namespace pitwall {

/// A straight cut across the road.
struct Section {
  Vec3 centre;
  Vec3 forward;
  Vec3 right;
  Vec3 up;
  double width = 0;
  double wall_height = 0;
  double distance = 0;    ///< From the start line, or from a branch's fork.
  std::size_t point = 0;  ///< The last route point at or before it.
  bool gap = false;       ///< No road leads from it to the next.

  /// `side` runs from -1 at the left edge to 1 at the right.
  [[nodiscard]] Vec3 across(double side) const { return centre + right * (side * width / 2); }

  // A place in the road's own frame.
  [[nodiscard]] double ahead(Vec3 place) const { return dot(place - centre, forward); }
  [[nodiscard]] double aside(Vec3 place) const { return dot(place - centre, right); }
  [[nodiscard]] double above(Vec3 place) const { return dot(place - centre, up); }
};

/// Names a point of the main route or of a branch as the track's file does.
struct PointNames {
  std::string branch;
  std::size_t count = 0;

  std::string operator()(std::size_t point) const;
};

/// A track's spline, cut wherever it has turned by one facet's worth. Each branch is a route too.
/// Copies share one set of sections.
class Route {
 public:
  static Result<Route> build(const TrackSpec& track);

  /// From the start line to the end. A closed route's last section lies on its first.
  [[nodiscard]] std::span<const Section> sections() const { return data_->sections; }
  /// Each lies between a section and the next.
  [[nodiscard]] std::size_t facets() const { return sections().size() - 1; }
  [[nodiscard]] double length() const { return sections().back().distance; }
  [[nodiscard]] bool closed() const { return data_->closed; }
  /// What `Section::point` counts. A branch's begin with its fork and end with its join.
  [[nodiscard]] std::span<const RoutePoint> points() const { return data_->points; }
  [[nodiscard]] std::string field(std::size_t point) const {
    return PointNames{name(), points().size()}(point);
  }

  [[nodiscard]] std::size_t facet_at(double distance) const;
  /// On the facets, not on the spline, so that a car put here rests on the road.
  [[nodiscard]] Section at(double distance) const;
  /// The cut across this facet that is level with `place`, or else its nearer end.
  [[nodiscard]] Section abreast(std::size_t facet, Vec3 place) const;

  /// Way 0 is the main route, and the others are its branches, in the track's order.
  [[nodiscard]] std::size_t ways() const { return 1 + data_->branches.size(); }
  [[nodiscard]] const Route& way(std::size_t index) const {
    return index == 0 ? *this : data_->branches[index - 1];
  }
  /// Empty for the main route.
  [[nodiscard]] const std::string& name() const { return data_->name; }
  /// The stretch of the main route that this way stands for, from the start line.
  [[nodiscard]] double fork() const { return data_->fork; }
  [[nodiscard]] double join() const { return data_->join; }
  /// A share of a branch counts as the same share of that stretch.
  [[nodiscard]] double scale() const { return (join() - fork()) / length(); }
  [[nodiscard]] double to_main(double distance) const { return fork() + distance * scale(); }
  [[nodiscard]] double from_main(double distance) const { return (distance - fork()) / scale(); }

 private:
  struct Data {
    std::string name;
    bool closed = false;
    double fork = 0;
    double join = 0;
    std::vector<RoutePoint> points;
    std::vector<Section> sections;
    std::vector<Route> branches;
  };

  explicit Route(Data data) : data_(std::make_shared<const Data>(std::move(data))) {}

  [[nodiscard]] Section on_facet(std::size_t facet, double distance) const;

  std::shared_ptr<const Data> data_;
};

/// How many facets a turn is cut into, where `for_sag` would keep them near the true surface. A
/// tight bend would otherwise put hundreds of slivers under a car.
double facets_for_turn(double turn, double for_sag);

}  // namespace pitwall
