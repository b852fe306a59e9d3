#include "sim/dynamics/mover.hpp"

namespace pitwall {

Bounds BodyMotion::swept(const Bounds& box) const {
  const Vec3 centre = box.centre();
  const double turn = rate * step;
  // Its centre's path bends away from a straight line by half its acceleration.
  return box.swept((velocity + cross(spin, centre)) * step)
      .grown(std::min(turn, 1.0) * length(box.half()) + squared(turn) * length(centre) / 2);
}

Mover BodyMotion::mover(const Articulation& articulation, const Collider& collider) const {
  Mover mover{articulation.collider_frame(collider)};
  const Vec3 centre = mover.frame.origin;
  mover.velocity = velocity + cross(spin, centre);
  mover.spin = spin;
  double bend = squared(rate) * collider.offset;
  double tumbling = rate;
  if (collider.wheel != none) {
    const Wheel& wheel = articulation.model->wheels[collider.wheel];
    const double wheel_rate = articulation.hinge_rate(collider.wheel, spin);
    mover.spin += wheel.axis * wheel_rate;
    if (collider.turns) {
      const Vec3 orbit = cross(wheel.axis * wheel_rate, centre - wheel.anchor);
      mover.velocity += orbit;
      tumbling += std::abs(wheel_rate);
      bend += length(orbit) * (tumbling + rate);
    }
  }
  mover.turn_rate = tumbling;
  // Of a slow spin, it is not worth asking how much a round shape hides.
  const bool turns_fast = collider.turns || rate > physics.slow_spin;
  if (!collider.convex.has_corners() && turns_fast) {
    tumbling = collider.convex.half_length == 0 ? 0 : length(cross(mover.spin, mover.frame.axes.x));
    if (!collider.turns && length(cross(spin, centre)) < 1e-3 * rate * collider.convex.reach) {
      mover.turn_rate = tumbling;
      bend = 0;
    }
  }
  mover.swing = std::min(tumbling * step, 1.0) * collider.convex.reach + bend * squared(step) / 2;
  return mover;
}

}  // namespace pitwall
