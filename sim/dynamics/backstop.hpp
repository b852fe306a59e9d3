#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/contact_batch.hpp"
#include "sim/dynamics/work.hpp"

namespace pitwall {

/// Keeps a body from being driven into the static geometry by a pass that has not converged, as in
/// a wedge, or where a light jointed part bears a blow for its whole car.
///
/// It treats the bodies that it is given as one rigid body, and stops each contact at a set depth
/// with an inelastic impulse. If the contacts jam, it slows the whole body. It pushes nothing out.
class Backstop {
 public:
  Backstop() { points_.reserve(most_points); }

  /// Between the biased pass and the drift, once the articulations hold their velocities.
  void hold(std::span<const int> members, std::span<Articulation> articulations,
            std::span<const ContactBatch> batches, StepCounters& counters);

 private:
  static constexpr std::size_t most_points = 128;

  /// In world axes.
  struct Point {
    Vec3 position;
    Vec3 normal;
    double speed = 0;  ///< Along the normal.
    double room = 0;   ///< How fast it may close.
    double impulse = 0;

    [[nodiscard]] bool sinks() const { return speed + room < -physics.backstop_tolerance; }
  };

  void add_points(const ContactBatch& batch, int lane, const Articulation& owner);
  void leave_out_joint_motion(std::span<const int> members,
                              std::span<const Articulation> articulations);
  /// Gives the number of sweeps that it took.
  int stop_points(std::span<const int> members, std::span<Articulation> articulations);

  std::vector<Point> points_;
};

}  // namespace pitwall
