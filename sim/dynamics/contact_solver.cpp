#include "sim/dynamics/contact_solver.hpp"

#include <bit>
#include <cstring>

#include "sim/collision/physics_constants.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t first_wheel = 3;
/// Which of the four numbers in a wheel's place is its own.
constexpr int wheel_part = 2;

/// A damped spring, taken implicitly over the first half of a step.
ContactSettings settings_for(int order_policy, double step) {
  // No step can follow more than half a cycle.
  const double frequency = std::min(2 * pi * physics_constant("PHYSICS_CONTACT_HERTZ"), pi / step);
  const double damping = 2 * physics_constant("PHYSICS_CONTACT_DAMPING_RATIO") + step * frequency;
  return {order_policy,
          static_cast<float>(step),
          static_cast<float>(frequency / damping),
          static_cast<float>(physics_constant("PHYSICS_PUSH_OUT_SPEED")),
          static_cast<float>(2 / (step * frequency * damping)),
          static_cast<float>(physics_constant("PHYSICS_IMPACT_SPEED"))};
}

void zero(std::vector<Four>& places, std::size_t count) {
  places.resize(count);
  if (count > 0) std::memset(places.data(), 0, count * sizeof(Four));
}

void put_body(const Vec6& unit, Four* place) {
  const auto at = [&](std::size_t i) { return static_cast<float>(unit[i]); };
  place[0] = Four{at(0), at(1), at(2), at(3)};
  place[1] = Four{at(4), at(5)};
}

void read_lane(const ContactBatch& batch, int lane, float step) {
  // Adding 0 gives a zero one sign, whatever the other lanes made the kernel do.
  const float rate = 1 / step;
  const auto force = [&](const Column& impulse) { return impulse.lane[lane] * rate + 0.0F; };
  Manifold& manifold = *batch.manifold[lane];
  ContactForces& solved = manifold.solved;
  for (int i = 0; i < manifold.count; ++i) {
    solved.normal[i] = force(batch.total.normal[i]) + force(batch.bounce[i]);
    manifold.points[i].gap = batch.gap[i].lane[lane] + 0.0F;
    if (manifold.approach[i] > static_cast<float>(physics_constant("PHYSICS_IMPACT_SPEED"))) {
      const float leaving = batch.bounce[i].lane[lane] > 0 ? batch.rebound[i].lane[lane] : 0;
      manifold.impact_energy +=
          std::max(0.0F, solved.normal[i] * (manifold.approach[i] - leaving) * step / 2);
    }
  }
  const auto along = [&](int i) {
    const Triple<Column>& axis = batch.tangent_axis[i];
    return Float3{axis.x.lane[lane], axis.y.lane[lane], axis.z.lane[lane]} *
           force(batch.total.tangent[i]);
  };
  solved.grip = {along(0) + along(1) + Float3{}, force(batch.total.twist)};
  solved.hinge = force(batch.total.hinge) * manifold.motor.forward;
}

}  // namespace

void ContactSolver::begin(std::span<Assembly> assemblies, std::span<Manifold> manifolds,
                          double step) {
  assemblies_ = assemblies;
  settings_ = settings_for(settings_.order_policy, step);
  member_of_.resize(assemblies.size(), none);
  for (const Member& old : members_) member_of_[old.assembly] = none;
  members_.clear();
  places_ = 0;
  batches_used_ = 0;
  first_open_ = 0;

  deal_pairs(manifolds);
  deal_scenery(manifolds);
  velocities_.resize(places_);
  zero(warm_, places_);
  zero(kicks_, places_);
  for (ContactBatch& batch : batches()) {
    for (int lane = batch.lanes; lane < lane_count; ++lane) {
      batch.manifold[lane] = batch.manifold[0];
      batch.sharers.lane[lane] = batch.sharers.lane[0];
      for (auto& side : batch.side) side[lane] = side[0];
    }
  }
  for (const Pass pass : {Pass::build, Pass::prepare}) {
    for (ContactBatch& batch : batches()) kernels_->contact(batch, pass, settings_, warm_.data());
  }
}

/// In the order given, a train of cars would need a batch for every manifold. So each takes the
/// first colour that neither of its assemblies has, and one colour is dealt after another.
void ContactSolver::deal_pairs(std::span<Manifold> manifolds) {
  by_colour_.clear();
  for (std::size_t i = 0; i < manifolds.size(); ++i) {
    if (manifolds[i].key.other == none) continue;
    const std::size_t a = member(manifolds[i].owner);
    const std::size_t b = member(manifolds[i].key.other);
    const std::uint64_t taken = members_[a].colours | members_[b].colours;
    const std::uint64_t colour = ~taken & (taken + 1);
    members_[a].colours |= colour;
    members_[b].colours |= colour;
    by_colour_.emplace_back(std::countr_one(taken), i);
  }
  std::ranges::sort(by_colour_);
  for (const auto& [colour, index] : by_colour_) {
    Manifold& manifold = manifolds[index];
    Member& a = members_[member_of_[manifold.owner]];
    Member& b = members_[member_of_[manifold.key.other]];
    const std::size_t batch = batch_with_room(std::max(a.next_batch, b.next_batch), true, 1);
    a.next_batch = b.next_batch = batch + 1;
    add_lane(batches_[batch], manifold, 1);
  }
  first_open_ = batches_used_;
}

/// One from each assembly in turn, which fills the lanes. An assembly's manifolds are together.
void ContactSolver::deal_scenery(std::span<Manifold> manifolds) {
  const auto continues = [&](std::size_t i, int owner) {
    return i < manifolds.size() && manifolds[i].key.other == none && manifolds[i].owner == owner;
  };
  next_of_each_.clear();
  for (std::size_t i = 0; i < manifolds.size(); ++i) {
    if (manifolds[i].key.other == none && !continues(i - 1, manifolds[i].owner)) {
      next_of_each_.push_back(i);
    }
  }
  while (!next_of_each_.empty()) {
    std::size_t kept = 0;
    for (std::size_t i : next_of_each_) {
      const int assembly = manifolds[i].owner;
      const int sharers = manifolds[i].twin_follows ? 2 : 1;
      Member& owner = members_[member(assembly)];
      const std::size_t batch = batch_with_room(owner.next_batch, false, sharers);
      owner.next_batch = batch + 1;
      for (int twin = 0; twin < sharers; ++twin) add_lane(batches_[batch], manifolds[i++], sharers);
      if (continues(i, assembly)) next_of_each_[kept++] = i;
    }
    next_of_each_.resize(kept);
  }
}

std::size_t ContactSolver::member(int assembly) {
  if (member_of_[assembly] == none) {
    member_of_[assembly] = static_cast<int>(members_.size());
    members_.push_back({assembly, places_});
    places_ += first_wheel + assemblies_[assembly].movement.wheels.size();
  }
  return member_of_[assembly];
}

std::size_t ContactSolver::batch_with_room(std::size_t from, bool two_sided, int lanes) {
  while (first_open_ < batches_used_ && batches_[first_open_].lanes >= lane_count - 1)
    ++first_open_;
  for (std::size_t i = std::max(from, first_open_); i < batches_used_; ++i) {
    if (batches_[i].lanes + lanes <= lane_count) return i;
  }
  if (batches_used_ == batches_.size()) batches_.emplace_back();
  ContactBatch& batch = batches_[batches_used_];
  batch.lanes = 0;
  batch.two_sided = two_sided;
  batch.many_points = false;
  return batches_used_++;
}

void ContactSolver::add_lane(ContactBatch& batch, Manifold& manifold, int sharers) {
  const int lane = batch.lanes++;
  const auto side_of = [&](int index, int collider) {
    const Assembly& assembly = assemblies_[index];
    const int wheel = assembly.model->colliders[collider].wheel;
    const std::uint32_t first = members_[member_of_[index]].first;
    return LaneSide{&assembly.mobility.row_map(wheel), first, first + first_wheel + wheel};
  };
  batch.manifold[lane] = &manifold;
  batch.side[0][lane] = side_of(manifold.owner, manifold.key.collider);
  if (batch.two_sided)
    batch.side[1][lane] = side_of(manifold.key.other, manifold.key.other_collider);
  batch.sharers.lane[lane] = static_cast<float>(sharers);
  batch.many_points = batch.many_points || manifold.count > 2;
}

void ContactSolver::load() {
  for (const Member& member : members_) {
    const Assembly& assembly = assemblies_[member.assembly];
    const Vec6 velocity = assembly.local_velocity(assembly.step_axes);
    Four* place = &velocities_[member.first];
    put_body(assembly.mobility.unit_velocity(velocity), place);
    place[2] = Four{};
    for (std::size_t w = 0; w < assembly.movement.wheels.size(); ++w) {
      const double own = assembly.mobility.unit_spin(w, assembly.movement.wheels[w].spin, velocity);
      place[first_wheel + w] = Four{0, 0, static_cast<float>(own)};
    }
  }
  loaded_ = velocities_;
}

void ContactSolver::store() {
  for (const Member& member : members_) {
    // Adding 0 gives a zero one sign, whichever lanes shared a batch.
    const auto change = [&](std::size_t place, int part) {
      const std::size_t at = member.first + place;
      return static_cast<double>(velocities_[at][part]) - loaded_[at][part] + 0.0;
    };
    Assembly& assembly = assemblies_[member.assembly];
    assembly.add_unit_velocity(assembly.step_axes, {change(0, 0), change(0, 1), change(0, 2),
                                                    change(0, 3), change(1, 0), change(1, 1)});
    for (std::size_t w = 0; w < assembly.movement.wheels.size(); ++w) {
      assembly.movement.wheels[w].spin +=
          change(first_wheel + w, wheel_part) * assembly.mobility.wheel(w).per_root_inertia;
    }
  }
}

void ContactSolver::set_kick(int assembly, const Vec6& change) {
  if (member_of_[assembly] == none) return;
  put_body(assemblies_[assembly].mobility.unit_velocity(change),
           &kicks_[members_[member_of_[assembly]].first]);
}

/// `loaded_` takes the kicks too, so that the two differ by the contacts' push alone.
void ContactSolver::stride(int steps, int sweeps) {
  zero(pushed_, places_);
  zero(mean_push_, places_);
  // Any store of a vector might alias the lists themselves, so their pointers are read once.
  const std::span<Four> velocities(velocities_);
  const std::span<Four> loaded(loaded_);
  const std::span<Four> kicks(kicks_);
  const std::span<Four> warm(warm_);
  const auto solve_half = [&](Pass pass) {
    for (std::size_t i = 0; i < velocities.size(); ++i) {
      loaded[i] += kicks[i];
      velocities[i] = velocities[i] + kicks[i] + warm[i];
    }
    for (int i = 0; i < sweeps; ++i) run(pass);
  };
  const float share = 1 / static_cast<float>(steps);
  for (int step = 0; step < steps; ++step) {
    if (step > 0) run(Pass::carry);
    solve_half(Pass::biased);
    run(Pass::advance);
    for (std::size_t i = 0; Four & mean : mean_push_) {
      mean += (velocities[i] - loaded[i]) * share;
      ++i;
    }
    solve_half(Pass::relax);
    for (std::size_t i = 0; Four & pushed : pushed_) {
      const Four before = std::exchange(pushed, velocities[i] - loaded[i]);
      warm[i++] = (pushed - before) * 0.5F;
    }
  }
}

// Adding 0 gives a zero one sign, whichever lanes shared a batch.
double ContactSolver::Push::wheel(std::size_t index) const {
  return wheels == nullptr ? 0 : wheels[index][wheel_part] + 0.0;
}

ContactSolver::Push ContactSolver::push_in(const std::vector<Four>& places, int assembly) const {
  if (member_of_[assembly] == none) return {};
  const Four* place = &places[members_[member_of_[assembly]].first];
  const Four low = place[0] + 0.0F;
  const Four high = place[1] + 0.0F;
  return {{low[0], low[1], low[2], low[3], high[0], high[1]}, place + first_wheel};
}

void ContactSolver::warm_start() {
  for (std::size_t i = 0; i < places_; ++i) velocities_[i] += warm_[i];
}

void ContactSolver::run(Pass pass) {
  for (ContactBatch& batch : batches()) {
    kernels_->contact(batch, pass, settings_, velocities_.data());
  }
}

double ContactSolver::effort() const {
  double sum = 0;
  for (const ContactBatch& batch : std::span(batches_).first(batches_used_)) {
    for (int lane = 0; lane < batch.lanes; ++lane) sum += batch.effort.lane[lane];
  }
  return sum;
}

void ContactSolver::finish() {
  for (const ContactBatch& batch : batches()) {
    for (int lane = 0; lane < batch.lanes; ++lane) read_lane(batch, lane, settings_.step);
  }
}

}  // namespace pitwall
