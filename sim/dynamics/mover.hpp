#pragma once

#include "sim/dynamics/articulation.hpp"

namespace pitwall {

/// A collider during a step, in its articulation's frame.
struct Mover {
  Frame frame;
  Vec3 velocity;  ///< Of its centre.
  Vec3 spin;
  double swing = 0;
  double turn_rate = 0;  ///< Leaves out spin that a round shape does not show.

  [[nodiscard]] Vec3 velocity_at(Vec3 point) const {
    return velocity + cross(spin, point - frame.origin);
  }
};

/// An articulation's primary body during a step, in its own frame.
struct BodyMotion {
  Vec3 velocity;
  Vec3 spin;
  double rate = 0;
  double step = 0;

  static BodyMotion of(const Articulation& articulation, double step) {
    const Vec3 spin = unrotate(articulation.axes, articulation.movement.spin);
    return {unrotate(articulation.axes, articulation.movement.velocity), spin, length(spin), step};
  }

  /// The most that turning moves a point this far from the origin.
  [[nodiscard]] double swing(double reach) const { return std::min(rate * step, 2.0) * reach; }
  /// Holds a box that is fixed in the body, all through the step.
  [[nodiscard]] Bounds swept(const Bounds& box) const;
  [[nodiscard]] Mover mover(const Articulation& articulation, const Collider& collider) const;
};

}  // namespace pitwall
