#include "sim/dynamics/solver_bodies.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t no_wheel = 2;

Four four_of(Vec3 xyz, double w) {
  const Float3 narrow = narrowed(xyz);
  return Four{narrow.x, narrow.y, narrow.z, static_cast<float>(w)};
}

/// Tires that roll or spin are never quite at rest, so the tolerance follows how fast things move.
double residual_tolerance(const Articulation& articulation) {
  if (articulation.frozen) return 1e30;
  const double speed = std::max(length(articulation.movement.velocity), articulation.motor_speed);
  return articulation.model->mass *
         squared(physics.absolute_tolerance + physics.relative_tolerance * speed);
}

/// A contact is a damped spring, taken implicitly over the first half of a substep.
LaneBody::Tuning tuning_for(const Articulation& articulation, double heaviest) {
  const double stiffening = std::min(heaviest / articulation.model->mass, physics.max_stiffening);
  const double step = articulation.path.step;
  // No step can follow more than half a cycle.
  const double frequency = std::min(2 * pi * physics.contact_hertz, pi / step);
  const double damping = 2 * physics.contact_damping_ratio + step * frequency;
  return {static_cast<float>(step), static_cast<float>(frequency / damping),
          static_cast<float>(2 / (step * frequency * damping * stiffening)),
          static_cast<float>(residual_tolerance(articulation))};
}

}  // namespace

void SolverBodies::reserve(std::size_t articulations) {
  bodies_.reserve(articulations);
  index_of_.resize(articulations);
  velocities_.reserve(articulations * (first_wheel + max_wheels));
  loaded_.reserve(velocities_.capacity());
}

void SolverBodies::begin(std::span<Articulation> articulations, std::span<const int> members,
                         std::span<const Manifold> manifolds) {
  bodies_.clear();
  std::uint32_t places = 0;
  for (const int member : members) {
    Articulation& articulation = articulations[member];
    index_of_[member] = static_cast<int>(bodies_.size());
    Body& body = bodies_.emplace_back();
    body.articulation = &articulation;
    body.first = places;
    body.heaviest = articulation.model->mass;
    places += first_wheel + articulation.movement.wheels.size();
  }
  velocities_.resize(places);
  loaded_.resize(places);
  find_heaviest(manifolds);
  for (Body& body : bodies_) {
    body.motion.tuning = tuning_for(*body.articulation, body.heaviest);
    body.articulation->refresh_wheel_momentum();
    load_wheels(body);
  }
}

/// A load is passed on through two bodies at least.
void SolverBodies::find_heaviest(std::span<const Manifold> manifolds) {
  for (int round = 0; round < 2; ++round) {
    for (const Manifold& manifold : manifolds) {
      if (manifold.key.other == none || manifold.gap() > physics.seam_height) continue;
      Body& a = bodies_[index_of_[manifold.owner]];
      Body& b = bodies_[index_of_[manifold.key.other]];
      a.heaviest = b.heaviest = std::max(a.heaviest, b.heaviest);
    }
  }
}

void SolverBodies::aim_at_drift(int index) {
  Body& body = bodies_[index_of_[index]];
  if (body.manifolds == 0) return;
  body.motion.mean_turn =
      four_of(gyroscopic_turn(*body.articulation, body.articulation->path.step / 2), 0);
}

LaneSide SolverBodies::side(int index, int collider) const {
  const Body& body = bodies_[index];
  const int wheel = body.articulation->model->colliders[collider].wheel;
  return {&body.articulation->inverse_mass.row_map(wheel), &body.motion, body.first,
          body.first + first_wheel + wheel};
}

void SolverBodies::load(int index) {
  const Body& body = bodies_[index_of_[index]];
  if (body.is_idle()) return;
  const Articulation& articulation = *body.articulation;
  const Vec6 unit =
      articulation.inverse_mass.unit_velocity(articulation.local_velocity(articulation.axes));
  put(body.first, four_of(linear_part(unit), unit[3]));
  put(body.first + 1, four_of({unit[4], unit[5], 0}, 0));
  if (!articulation.model->balanced) load_wheels(body);
}

void SolverBodies::load_wheels(const Body& body) {
  const Articulation& articulation = *body.articulation;
  const Vec6 velocity = articulation.local_velocity(articulation.axes);
  const std::span<const WheelState> wheels = articulation.movement.wheels;
  put(body.first + no_wheel, Four{});
  for (std::size_t w = 0; w < wheels.size(); ++w) {
    const double own = articulation.inverse_mass.unit_spin(w, wheels[w].spin, velocity);
    put(body.first + first_wheel + w, Four{0, 0, static_cast<float>(own)});
  }
}

void SolverBodies::store(int index) {
  const Body& body = bodies_[index_of_[index]];
  if (body.is_idle()) return;
  // Adding 0 gives a zero one sign, whichever lanes shared a batch.
  const Four low = velocities_[body.first] - loaded_[body.first] + 0.0F;
  const Four high = velocities_[body.first + 1] - loaded_[body.first + 1] + 0.0F;
  Articulation& articulation = *body.articulation;
  articulation.add_unit_velocity(articulation.axes,
                                 {low[0], low[1], low[2], low[3], high[0], high[1]});
  if (!articulation.model->balanced) store_wheels(index);
}

void SolverBodies::store_wheels(int index) {
  const Body& body = bodies_[index_of_[index]];
  if (body.is_idle()) return;
  const Four* const now = velocities_.data() + body.first + first_wheel;
  Four* const before = loaded_.data() + body.first + first_wheel;
  Articulation& articulation = *body.articulation;
  const std::span<WheelState> wheels = articulation.movement.wheels;
  for (std::size_t w = 0; w < wheels.size(); ++w) {
    const float change = now[w][wheel_part] - before[w][wheel_part] + 0.0F;
    wheels[w].spin += change * articulation.inverse_mass.wheel(w).per_root_inertia;
    before[w] = now[w];
  }
  articulation.refresh_wheel_momentum();
}

void SolverBodies::locate(int index) {
  Body& body = bodies_[index_of_[index]];
  if (body.manifolds == 0) return;
  const Articulation& articulation = *body.articulation;
  const SearchedPath& path = articulation.path;
  const Frame moved = path.elapsed == 0 ? Frame{} : to_local(path.start, articulation.frame());
  const Vec6 velocity = articulation.local_velocity(articulation.axes);
  const double per_horizon = 1 / path.horizon;
  body.motion.axes[0] = four_of(moved.axes.x, moved.origin.x);
  body.motion.axes[1] = four_of(moved.axes.y, moved.origin.y);
  body.motion.axes[2] = four_of(moved.axes.z, moved.origin.z);
  body.motion.velocity = four_of(linear_part(velocity), path.elapsed * per_horizon);
  body.motion.spin = four_of(angular_part(velocity), path.step * per_horizon);
}

}  // namespace pitwall
