#include "sim/dynamics/energy_guard.hpp"

namespace pitwall {
namespace {

template <class T>
T between(T from, T to, double share) {
  return from + (to - from) * share;
}

}  // namespace

double EnergyGuard::kinetic_energy(std::span<const Assembly> assemblies, double share) const {
  double twice = 0;
  for (std::size_t m = 0; m < members_.size(); ++m) {
    const Assembly& assembly = assemblies[members_[m]];
    const Movement& from = before_[m];
    const Movement& to = assembly.movement;
    const Vec6 velocity = join(unrotate(assembly.axes, between(from.velocity, to.velocity, share)),
                               unrotate(assembly.axes, between(from.spin, to.spin, share)));
    const Vec6 unit = assembly.mobility.unit_velocity(velocity);
    twice += dot(unit, unit);
    for (std::size_t w = 0; w < to.wheels.size(); ++w) {
      const double spin = between(from.wheels[w].spin, to.wheels[w].spin, share);
      twice += squared(assembly.mobility.unit_spin(w, spin, velocity));
    }
  }
  return twice / 2;
}

void EnergyGuard::begin(std::span<const Assembly> assemblies, std::span<const int> members,
                        Vec3 gravity, double step) {
  members_ = members;
  gravity_ = gravity;
  if (before_.size() < members.size()) before_.resize(members.size());
  double power = 0;
  for (std::size_t m = 0; m < members.size(); ++m) {
    const Assembly& assembly = assemblies[members[m]];
    before_[m] = assembly.movement;
    for (const WheelDrive& drive : assembly.drives) power += drive.torque * drive.top_rate;
    power += assembly.thrust.force * assembly.thrust.top_speed;
  }
  allowed_ = kinetic_energy(assemblies, 1) + power * step;
}

void EnergyGuard::before_bounce(std::span<const Assembly> assemblies) {
  for (std::size_t m = 0; m < members_.size(); ++m) {
    const Assembly& assembly = assemblies[members_[m]];
    allowed_ +=
        assembly.model->mass * dot(gravity_, assembly.movement.position - before_[m].position);
    before_[m] = assembly.movement;
  }
}

void EnergyGuard::end(std::span<Assembly> assemblies, bool grounded) {
  // No tolerance: whatever it let through would add up over thousands of slices a second.
  if (kinetic_energy(assemblies, 1) <= allowed_) return;
  take_back(assemblies);
  Vec3 momentum;
  double mass = 0;
  for (const int member : members_) {
    momentum += assemblies[member].movement.velocity * assemblies[member].model->mass;
    mass += assemblies[member].model->mass;
    grounded = grounded || assemblies[member].frozen;
  }
  for (Movement& rest : std::span(before_).first(members_.size())) {
    rest.velocity = grounded ? Vec3{} : momentum / mass;
    rest.spin = {};
    for (WheelState& wheel : rest.wheels) wheel.spin = 0;
  }
  // A body that an overlap lifts may slow down for it, but only a little in one step.
  allowed_ =
      std::max(allowed_, physics_constant("PHYSICS_ENERGY_KEPT") * kinetic_energy(assemblies, 1));
  take_back(assemblies);
}

void EnergyGuard::take_back(std::span<Assembly> assemblies) {
  const double full = kinetic_energy(assemblies, 1);
  if (full <= allowed_) return;
  const double least = kinetic_energy(assemblies, 0);
  if (full <= least) return;
  // The energy is a parabola in the share, and this is where it rises through the limit.
  const double curve = 2 * (full + least - 2 * kinetic_energy(assemblies, 0.5));
  const double slope = full - least - curve;
  const double room = std::max(allowed_ - least, 0.0);
  if (!(curve > 0)) return;
  const double share =
      std::min((std::sqrt(squared(slope) + 4 * curve * room) - slope) / (2 * curve), 1.0);
  for (std::size_t m = 0; m < members_.size(); ++m) {
    const Movement& from = before_[m];
    Movement& to = assemblies[members_[m]].movement;
    to.velocity = between(from.velocity, to.velocity, share);
    to.spin = between(from.spin, to.spin, share);
    for (std::size_t w = 0; w < to.wheels.size(); ++w) {
      to.wheels[w].spin = between(from.wheels[w].spin, to.wheels[w].spin, share);
    }
  }
}

}  // namespace pitwall
