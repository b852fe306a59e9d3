#include "sim/dynamics/backstop.hpp"

#include <algorithm>

namespace pitwall {
namespace {

/// In world axes.
MassProperties rigid_mass(std::span<const int> members,
                          std::span<const Articulation> articulations) {
  MassProperties whole;
  for (const int member : members) {
    const Articulation& body = articulations[member];
    whole = whole +
            body.frame() * MassProperties{body.model->mass, {}, body.inverse_mass.free_inertia()};
  }
  return whole;
}

}  // namespace

void Backstop::hold(std::span<const int> members, std::span<Articulation> articulations,
                    std::span<const ContactBatch> batches, StepCounters& counters) {
  const auto is_frozen = [&](int member) { return articulations[member].frozen; };
  if (std::ranges::any_of(members, is_frozen)) return;
  points_.clear();
  // Member by member, since other islands decide which of them share a batch.
  for (const int member : members) {
    for (const ContactBatch& batch : batches) {
      for (int lane = 0; lane < batch.lanes && !batch.two_sided; ++lane) {
        if (batch.manifold[lane]->owner == member) add_points(batch, lane, articulations[member]);
      }
    }
  }
  if (members.size() > 1) leave_out_joint_motion(members, articulations);
  if (std::ranges::none_of(points_, &Point::sinks)) return;
  const int sweeps = stop_points(members, articulations);
  charge(articulations[members[0]],
         (1 + sweeps) * static_cast<int>(points_.size()) / physics.probes_per_work, counters);
}

void Backstop::add_points(const ContactBatch& batch, int lane, const Articulation& owner) {
  const Manifold& manifold = *batch.manifold[lane];
  // A corner of a wheel moves with the wheel, which no impulse here turns.
  if (owner.model->colliders[manifold.key.collider].turns) return;
  // Each search forgives a proxy the overlap that it has, so any depth would add up.
  const double depth = owner.is_coarse() ? 0 : physics.backstop_depth;
  const Vec3 normal = owner.axes * widened(lane_of(batch.normal_axis, lane));
  for (int i = 0; i < manifold.count && points_.size() < most_points; ++i) {
    const Vec3 position = owner.frame() * widened(lane_of(batch.position[i], lane));
    const double room = std::max(batch.gap[i].lane[lane] + depth, 0.0) / owner.path.step;
    points_.push_back({position, normal, dot(owner.velocity_at(position), normal),
                       room + std::max(batch.normal_curve[i].lane[lane], 0.0F)});
  }
}

/// To stop a part that only swings on its joint would throw the whole body, and so make energy.
void Backstop::leave_out_joint_motion(std::span<const int> members,
                                      std::span<const Articulation> articulations) {
  const MassProperties whole = rigid_mass(members, articulations);
  Vec3 momentum;
  Vec3 angular_momentum;
  for (const int member : members) {
    const Articulation& body = articulations[member];
    const Vec3 own = body.movement.velocity * body.model->mass;
    const Vec3 local_spin = unrotate(body.axes, body.movement.spin);
    momentum += own;
    angular_momentum += cross(body.movement.position - whole.centre, own) +
                        body.axes * (body.inverse_mass.free_inertia() * local_spin);
  }
  const Vec3 spin = solve(whole.inertia, angular_momentum);
  for (Point& point : points_) {
    const Vec3 rigid = momentum / whole.mass + cross(spin, point.position - whole.centre);
    point.speed = std::max(point.speed, dot(rigid, point.normal));
  }
}

int Backstop::stop_points(std::span<const int> members, std::span<Articulation> articulations) {
  const MassProperties whole = rigid_mass(members, articulations);
  Vec3 velocity;
  Vec3 spin;
  const auto change_at = [&](Vec3 point) { return velocity + cross(spin, point - whole.centre); };
  const auto excess = [&](const Point& point) {
    return -(point.speed + point.room + dot(change_at(point.position), point.normal));
  };
  const auto sinks = [&](const Point& point) { return excess(point) > physics.backstop_tolerance; };
  int sweeps = 0;
  for (; sweeps < physics.backstop_sweeps && std::ranges::any_of(points_, sinks); ++sweeps) {
    for (Point& point : points_) {
      if (point.impulse == 0 && excess(point) <= 0) continue;
      const Vec3 torque = cross(point.position - whole.centre, point.normal);
      const Vec3 turn = solve(whole.inertia, torque);
      const double added =
          std::max(excess(point) / (1 / whole.mass + dot(torque, turn)), -point.impulse);
      point.impulse += added;
      velocity += point.normal * (added / whole.mass);
      spin += turn * added;
    }
  }

  // What the sweeps leave of a body that is running freely is no jam.
  const double speed = length(articulations[members[0]].movement.velocity + velocity);
  const double tolerance = physics.backstop_tolerance + physics.jam_share * speed;
  double share = 1;
  for (const Point& point : points_) {
    if (excess(point) <= tolerance) continue;
    share = std::min(share, (point.room + tolerance) / (point.room + excess(point)));
  }
  for (const int member : members) {
    Movement& movement = articulations[member].movement;
    movement.velocity = (movement.velocity + change_at(movement.position)) * share;
    movement.spin = (movement.spin + spin) * share;
  }
  return sweeps;
}

}  // namespace pitwall
