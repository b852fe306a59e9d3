// Free flight. It keeps the energy, and the momentum to the order of the step.
#include "sim/dynamics/articulation.hpp"

namespace pitwall {
namespace {

int parts_for(double turn, int most) {
  return turn < most * physics.flight_turn ? 1 + static_cast<int>(turn / physics.flight_turn)
                                           : most;
}

int lopsided_parts(const Articulation& articulation) {
  return articulation.is_coarse() ? physics.coarse_flight_parts : physics.lopsided_flight_parts;
}

double wrapped(double angle) {
  return std::abs(angle) <= pi ? angle : angle - 2 * pi * std::floor(angle * (0.5 / pi) + 0.5);
}

/// The implicit midpoint rule for I w' = (I w + stored) x w, by Newton's method.
Vec3 midpoint_spin(const Mat3& inertia, Vec3 stored, Vec3 start, double time) {
  Vec3 middle = start;
  for (int step = 0; step < 6; ++step) {
    const Vec3 momentum = inertia * middle + stored;
    const Vec3 residual = inertia * (middle - start) + cross(middle, momentum) * (time / 2);
    const Vec3 half_turn = middle * (time / 2);
    const Mat3 turned{cross(half_turn, inertia.x), cross(half_turn, inertia.y),
                      cross(half_turn, inertia.z)};
    const Vec3 change = solve(inertia + turned - skew(momentum * (time / 2)), residual);
    if (!std::isfinite(squared(change))) return start;
    middle -= change;
    // What is left is about the square of the turn that this step corrected.
    if (squared(change) * squared(time) < 1e-10) break;
  }
  return middle;
}

/// The rule keeps the energy only where Newton's method has converged.
Vec3 with_no_more_energy(Vec3 spin, Vec3 start, const Mat3& inertia) {
  const double before = dot(start, inertia * start);
  const double after = dot(spin, inertia * spin);
  return after > before * (1 + 1e-9) ? spin * std::sqrt(before / after) : spin;
}

/// Ends a flight whose rotation is already made. `turned` and `spin` are in the body's frame.
void land(Articulation& articulation, Vec3 turned, Vec3 spin, double time) {
  Movement& movement = articulation.movement;
  movement.rotation = normalized(movement.rotation);
  articulation.axes = matrix_of(movement.rotation);
  movement.spin = articulation.axes * spin;
  movement.position += movement.velocity * time;
  for (std::size_t w = 0; w < movement.wheels.size(); ++w) {
    const Vec3 axis = angular_part(articulation.inverse_mass.wheel(w).coupling);
    WheelState& wheel = movement.wheels[w];
    wheel.angle = wrapped(wheel.angle + wheel.spin * time - dot(axis, turned));
  }
}

void drift_balanced(Articulation& articulation, double time) {
  Movement& movement = articulation.movement;
  const Mat3& inertia = articulation.inverse_mass.free_inertia();
  const Vec3 start = unrotate(articulation.axes, movement.spin);
  const Vec3 stored = articulation.wheel_momentum;
  const int parts = parts_for(length(start) * time, physics.flight_parts);
  const double part = time / parts;
  Vec3 spin = start;
  Vec3 turned;
  for (int i = 0; i < parts; ++i) {
    const Vec3 middle = midpoint_spin(inertia, stored, spin, part);
    movement.rotation = movement.rotation * rotation_by(middle * part);
    turned += middle * part;
    spin = middle * 2 - spin;
  }
  land(articulation, turned, with_no_more_energy(spin, start, inertia), time);
}

/// An unbalanced articulation, seen from its centre of mass. The angular momentum about that point
/// is constant, and each wheel's momentum changes by the slope of the energy over its angle.
class UnbalancedFlight {
 public:
  explicit UnbalancedFlight(Articulation& articulation)
      : articulation_(articulation),
        model_(*articulation.model),
        wheels_(articulation.movement.wheels) {
    if (!model_.weights.empty()) inverse_mass_.set_mass(model_, wheels_, locked);
    velocity_ = articulation.local_velocity(articulation.axes);
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
      rates_.push_back(articulation.hinge_rate(w, angular_part(velocity_)));
    }
    const Vec3 centre_velocity = linear_part(momentum()) / model_.mass;
    velocity_ = join(linear_part(velocity_) - centre_velocity, angular_part(velocity_));
    centre_velocity_ = articulation.axes * centre_velocity;
    centre_ = articulation.frame() * inverse_mass_.centre_of_mass();
    angular_momentum_ = articulation.axes * angular_part(momentum());
    for (std::size_t w = 0; w < wheels_.size(); ++w) wheel_momenta_.push_back(wheel_momentum(w));
  }

  void fly(double time) {
    const double energy = twice_energy();
    double fastest = 0;
    for (const double rate : rates_) fastest = std::max(fastest, std::abs(rate));
    const int parts = parts_for((fastest + length(angular_part(velocity_))) * time,
                                lopsided_parts(articulation_));
    for (int i = 0; i < parts; ++i) midpoint_step(time / parts);

    const double after = twice_energy();
    const double scale = after > 0 ? std::sqrt(energy / after) : 1;
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
      const double spin = rates_[w] + dot(model_.wheels[w].axis, angular_part(velocity_));
      wheels_[w] = {wrapped(wheels_[w].angle), spin * scale};
    }
    Movement& movement = articulation_.movement;
    const Mat3& axes = articulation_.axes;
    movement.position = centre_ + centre_velocity_ * time - axes * inverse_mass_.centre_of_mass();
    movement.velocity = centre_velocity_ + axes * linear_part(velocity_) * scale;
    movement.spin = axes * angular_part(velocity_) * scale;
  }

 private:
  using PerWheel = SmallList<double, max_wheels>;
  static constexpr auto locked = InverseMass::Weights::locked;

  [[nodiscard]] double wheel_momentum(std::size_t w) const {
    const InverseMass::WheelTerms& terms = inverse_mass_.wheel(w);
    return squared(terms.root_inertia) * (rates_[w] + dot(terms.coupling, velocity_));
  }

  [[nodiscard]] Vec6 momentum() const {
    Vec6 sum = inverse_mass_.impulse_of(inverse_mass_.unit_velocity(velocity_));
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
      const double own = wheel_momentum(w);
      for (std::size_t i = 0; i < 6; ++i) sum[i] += inverse_mass_.wheel(w).coupling[i] * own;
    }
    return sum;
  }

  [[nodiscard]] double twice_energy() const {
    const Vec6 unit = inverse_mass_.unit_velocity(velocity_);
    double sum = dot(unit, unit);
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
      sum += squared(wheel_momentum(w) / inverse_mass_.wheel(w).root_inertia);
    }
    return sum;
  }

  [[nodiscard]] double wheel_torque(std::size_t w) const {
    const Wheel& wheel = model_.wheels[w];
    const MassProperties mass = wheel_mass(model_, w, wheels_[w].angle);
    const Vec3 orbit = cross(wheel.axis, mass.centre - wheel.anchor);
    const Vec3 spin = angular_part(velocity_) + wheel.axis * rates_[w];
    const Vec3 velocity =
        linear_part(velocity_) + cross(angular_part(velocity_), mass.centre) + orbit * rates_[w];
    return mass.mass * dot(velocity, cross(spin, orbit)) +
           dot(cross(spin, wheel.axis), mass.inertia * spin);
  }

  void recover_velocities() {
    articulation_.axes = matrix_of(articulation_.movement.rotation);
    inverse_mass_.set_mass(model_, wheels_, locked);
    Vec6 rest = join({}, unrotate(articulation_.axes, angular_momentum_));
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
      for (std::size_t i = 0; i < 6; ++i)
        rest[i] -= inverse_mass_.wheel(w).coupling[i] * wheel_momenta_[w];
    }
    velocity_ = inverse_mass_.velocity_of(inverse_mass_.unit_impulse(rest));
    for (std::size_t w = 0; w < wheels_.size(); ++w) {
      const InverseMass::WheelTerms& terms = inverse_mass_.wheel(w);
      rates_[w] = wheel_momenta_[w] / squared(terms.root_inertia) - dot(terms.coupling, velocity_);
    }
  }

  void midpoint_step(double time) {
    Quat& rotation = articulation_.movement.rotation;
    const Quat start_rotation = rotation;
    const PerWheel start_momenta = wheel_momenta_;
    PerWheel start_angles;
    for (const WheelState& wheel : wheels_) start_angles.push_back(wheel.angle);
    for (const double span : {time / 2, time}) {
      rotation = normalized(start_rotation * rotation_by(angular_part(velocity_) * span));
      for (std::size_t w = 0; w < wheels_.size(); ++w) {
        wheel_momenta_[w] = start_momenta[w] + wheel_torque(w) * span;
        wheels_[w].angle = start_angles[w] + rates_[w] * span;
      }
      recover_velocities();
    }
  }

  Articulation& articulation_;
  const Model& model_;
  std::span<WheelState> wheels_;
  InverseMass inverse_mass_ = articulation_.inverse_mass;
  Vec6 velocity_{};
  Vec3 centre_;
  Vec3 centre_velocity_;
  Vec3 angular_momentum_;
  PerWheel rates_;  ///< On the hinges.
  PerWheel wheel_momenta_;
};

/// The body has flown as if its weights were locked. It keeps the momentum of their sliding, whose
/// direction has turned with it from `before`.
void slide_weights(Articulation& articulation, const Mat3& before, double time) {
  const Model& model = *articulation.model;
  Vec3 momentum;
  for (std::size_t w = 0; w < model.weights.size(); ++w) {
    const Weight& weight = model.weights[w];
    WeightState& state = articulation.movement.weights[w];
    state.travel += state.rate * time;
    if (weight.stop_stiffness == 0) state.travel = std::clamp(state.travel, weight.min, weight.max);
    momentum += weight.axis * (weight.mass.mass * state.rate);
  }
  articulation.movement.velocity += (before * momentum - articulation.axes * momentum) / model.mass;
}

}  // namespace

Vec3 gyroscopic_turn(const Articulation& articulation, double time) {
  if (!articulation.model->balanced) return {};
  const Vec3 spin = unrotate(articulation.axes, articulation.movement.spin);
  const Vec3 own = articulation.inverse_mass.free_inertia() * spin;
  const Vec3 torque = cross(own + articulation.wheel_momentum, spin);
  const Vec3 change = angular_part(articulation.inverse_mass.unit_impulse(join({}, torque * time)));
  // The torque only turns the spin, so a change near its whole size is no longer a fair guess.
  const double most = dot(spin, own) / 4;
  return squared(change) > most ? change * std::sqrt(most / squared(change)) : change;
}

int flight_work(const Articulation& articulation) {
  if (articulation.model->balanced) return physics.substep_work;
  // Starting and ending such a flight cost as much as one more part.
  return physics.substep_work + (lopsided_parts(articulation) + 1) * physics.lopsided_part_work;
}

void drift(Articulation& articulation, double time) {
  if (articulation.frozen) return;
  const Mat3 before = articulation.axes;
  if (articulation.model->balanced) {
    drift_balanced(articulation, time);
  } else {
    UnbalancedFlight(articulation).fly(time);
  }
  if (!articulation.movement.weights.empty()) slide_weights(articulation, before, time);
}

}  // namespace pitwall
