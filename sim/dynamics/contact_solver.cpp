#include "sim/dynamics/contact_solver.hpp"

#include <bit>

#include "sim/dynamics/contact_cache.hpp"

namespace pitwall {

void ContactSolver::reserve(std::size_t articulations, std::size_t manifolds) {
  bodies_.reserve(articulations);
  graph_.reserve(articulations, manifolds);
  turning_.reserve(manifolds);
  zones_.reserve(manifolds);
  warm_.reserve(articulations * 2 * max_wheels);
  chosen_.reserve(articulations);
  next_chosen_.reserve(articulations);
}

void ContactSolver::begin(std::span<Articulation> articulations, std::span<const int> members,
                          std::span<const Manifold> manifolds) {
  bodies_.begin(articulations, members, manifolds);
  graph_.colour(manifolds, bodies_);
  chosen_.assign(members.size(), false);
  list_turning_sides();
  for (const int member : members) bodies_.locate(member);
  for (ContactBatch& batch : graph_.batches()) {
    run(batch, ContactPass::build, batch.running, nullptr);
  }
  zones_.list(graph_.batches(), articulations);
}

LaneBits ContactSolver::run(ContactBatch& batch, ContactPass pass, LaneBits lanes, Four* added) {
  return kernels_->contact(batch, {pass, order_policy_, lanes, bodies_.velocities().data(), added});
}

void ContactSolver::warm_start(StepCounters& counters) {
  zones_.locate(counters);
  begin_half(ContactPass::warm_start);
}

void ContactSolver::refresh() {
  for (TurningSide& turning : turning_) turn(turning);
  begin_half(ContactPass::refresh);
}

/// Every approach speed is read before any force is applied.
void ContactSolver::begin_half(ContactPass pass) {
  const std::span<Four> velocities = bodies_.velocities();
  warm_.assign(velocities.size(), Four{});
  const std::span<Four> warm = warm_;
  for (ContactBatch& batch : graph_.batches()) {
    if (batch.running == 0) continue;
    const LaneBits impacts = run(batch, pass, batch.running, warm.data());
    if (pass == ContactPass::warm_start) batch.impacts = impacts;
  }
  for (std::size_t i = 0; i < velocities.size(); ++i) velocities[i] += warm[i];
  zones_.convey();
}

bool ContactSolver::iterate(ContactPass pass, bool all, StepCounters& counters) {
  next_chosen_.assign(chosen_.size(), false);
  LaneBits any = 0;
  for (ContactBatch& batch : graph_.batches()) {
    const LaneBits lanes = all ? batch.running : chosen_lanes(batch);
    if (lanes == 0) continue;
    counters.contact_solves += std::popcount(lanes);
    const LaneBits unconverged = run(batch, pass, lanes, bodies_.velocities().data());
    mark(batch, unconverged, next_chosen_);
    any |= unconverged;
  }
  chosen_.swap(next_chosen_);
  return any != 0;
}

bool ContactSolver::choose_struck() {
  chosen_.assign(chosen_.size(), false);
  LaneBits any = 0;
  for (ContactBatch& batch : graph_.batches()) {
    const LaneBits impacts = batch.impacts & batch.running;
    if (impacts == 0) continue;
    const LaneBits struck = run(batch, ContactPass::find_impacts, impacts, nullptr);
    mark(batch, struck, chosen_);
    any |= struck;
  }
  return any != 0;
}

void ContactSolver::carry(bool struck) {
  for (ContactBatch& batch : graph_.batches()) {
    if (batch.running != 0)
      run(batch, ContactPass::carry, struck ? chosen_lanes(batch) : 0, nullptr);
  }
}

void ContactSolver::cache_stopped() {
  for (ContactBatch& batch : graph_.batches()) {
    for (LaneBits left = batch.running; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const SolverBodies::Body& owner = bodies_[batch.body[0][lane]];
      if (owner.running) continue;
      cache_contact(batch, lane, *owner.articulation);
      batch.running &= ~(1U << lane);
    }
  }
}

LaneBits ContactSolver::chosen_lanes(const ContactBatch& batch) const {
  LaneBits lanes = 0;
  for (int side = 0; side < (batch.two_sided ? 2 : 1); ++side) {
    for (int lane = 0; lane < batch.lanes; ++lane) {
      lanes |= static_cast<LaneBits>(chosen_[batch.body[side][lane]]) << lane;
    }
  }
  return lanes & batch.running;
}

void ContactSolver::mark(const ContactBatch& batch, LaneBits lanes,
                         std::vector<std::uint8_t>& bodies) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    bodies[batch.body[0][lane]] = true;
    if (batch.two_sided) bodies[batch.body[1][lane]] = true;
  }
}

void ContactSolver::list_turning_sides() {
  turning_.clear();
  for (ContactBatch& batch : graph_.batches()) {
    for (int side = 0; side < (batch.two_sided ? 2 : 1); ++side) {
      for (int lane = 0; lane < batch.lanes; ++lane) {
        const ContactKey key = batch.manifold[lane]->key;
        const Articulation& articulation = *bodies_[batch.body[side][lane]].articulation;
        const Collider& collider =
            articulation.model->colliders[side == 0 ? key.collider : key.other_collider];
        if (!collider.turns) continue;
        turning_.push_back({&batch, side, lane, collider.wheel,
                            articulation.movement.wheels[collider.wheel].angle});
      }
    }
  }
}

void ContactSolver::turn(TurningSide& turning) {
  ContactBatch& batch = *turning.batch;
  const int lane = turning.lane;
  const Articulation& articulation = *bodies_[batch.body[turning.side][lane]].articulation;
  const double angle = articulation.movement.wheels[turning.wheel].angle;
  const Frame moved = wheel_turn(articulation.model->wheels[turning.wheel], angle - turning.angle);
  turning.angle = angle;
  const auto move = [&](Triple<Column>& columns, Vec3 shift) {
    set_lane(columns, lane, narrowed(moved.axes * widened(lane_of(columns, lane)) + shift));
  };
  LaneFeature& feature = batch.feature[turning.side];
  const Manifold& manifold = *batch.manifold[lane];
  for (int i = 0; i < manifold.count; ++i) move(feature.anchor[i], moved.origin);
  move(feature.axis, {});
  if (manifold.meeting.face_of == (turning.side == 0 ? 1.0F : -1.0F)) move(feature.normal, {});
}

}  // namespace pitwall
