#pragma once

#include <optional>

#include "sim/race/clearance.hpp"
#include "sim/race/course.hpp"
#include "sim/race/racer.hpp"

namespace pitwall {

/// Whether the other cars leave room for one with its middle here.
class Traffic {
 public:
  Traffic(const Course& course, const World& world, std::span<const Racer> racers)
      : course_(course), world_(world), racers_(racers) {}

  [[nodiscard]] bool leaves_room(Vec3 place, double radius) const;

 private:
  const Course& course_;
  const World& world_;
  std::span<const Racer> racers_;
};

/// Looks for the place where a car goes back on the road. It tries places in a fixed order, and
/// does a bounded amount of work in each frame; the racer's `search` says how far it has come.
class RespawnFinder {
 public:
  RespawnFinder(const Course& course, const Lane& lane, Clearance& clearance,
                const Traffic& traffic, std::size_t slot, Racer& racer)
      : course_(course),
        route_(lane.route),
        checkpoints_(lane.checkpoints),
        clearance_(clearance),
        traffic_(traffic),
        slot_(slot),
        racer_(racer),
        search_(racer.search) {}

  /// Empty if the car must wait for another frame.
  std::optional<Placement> find();

 private:
  /// A cut across the road, in whose lanes a car might stand.
  struct Station {
    RoadPlace spot;
    double run = 0;  ///< How much of the lane ahead must be clear and fit to drive on.
    bool must_be_level = true;
    bool is_set = false;  ///< If so, the spot itself is tried before the lanes.
  };

  [[nodiscard]] std::optional<Station> station() const;
  [[nodiscard]] std::optional<Station> behind(std::uint32_t stations) const;
  [[nodiscard]] std::optional<Station> declared() const;
  /// Whether the car met a gap and did not get clear of it.
  [[nodiscard]] bool fell_short() const;
  [[nodiscard]] double furthest_skip() const;
  void look_for_gap();
  /// One probe: of the place itself, or of a point on the run ahead of it.
  std::optional<Placement> probe(const Station& station);
  std::optional<Placement> stand(const Station& station, double ahead);
  bool is_free(const Pose& pose);
  /// Whether lifting the car to here would take it over an obstacle that it has not passed.
  bool skips_obstacle(const RoadPlace& spot);
  void begin(RespawnSearch::Stage stage);
  void next_lane();

  const Course& course_;
  const Route& route_;
  const Checkpoints& checkpoints_;
  Clearance& clearance_;
  const Traffic& traffic_;
  std::size_t slot_;
  const Racer& racer_;
  RespawnSearch& search_;
};

}  // namespace pitwall
