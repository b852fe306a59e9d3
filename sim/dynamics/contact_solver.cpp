#include "sim/dynamics/contact_solver.hpp"

#include "sim/collision/physics_constants.hpp"
#include "sim/dynamics/contact_rows.hpp"

namespace pitwall {
namespace {

/// Where lanes with no wheel read and write. It stays 0.
constexpr std::uint32_t no_wheel = 0;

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

int sides_of(const ContactBatch& batch) { return batch.two_sided ? 2 : 1; }

}  // namespace

void ContactSolver::begin(std::span<Assembly> assemblies, std::span<Manifold> manifolds,
                          double step) {
  assemblies_ = assemblies;
  settings_ = settings_for(settings_.order_policy, step);
  member_of_.resize(assemblies.size(), none);
  for (const Member& old : members_) member_of_[old.assembly] = none;
  members_.clear();
  velocities_.assign(1, 0);
  batches_used_ = 0;
  colours_used_ = 0;

  for (std::size_t i = 0; i < manifolds.size();) {
    const Manifold& first = manifolds[i];
    const int other = first.key.other == none ? first.owner : first.key.other;
    const std::size_t owners_turn = member(first.owner).next_colour;
    const std::size_t colour = std::max(owners_turn, member(other).next_colour);
    member(first.owner).next_colour = colour + 1;
    member(other).next_colour = colour + 1;
    const int sharers = first.twin_follows ? 2 : 1;
    for (int twin = 0; twin < sharers; ++twin) add_lane(manifolds[i++], colour, sharers);
  }
  for (std::size_t i = 0; i < batches_used_; ++i) {
    kernel_(batches_[i].numbers, Pass::prepare, settings_);
  }
}

ContactSolver::Member& ContactSolver::member(int assembly) {
  if (member_of_[assembly] == none) {
    member_of_[assembly] = static_cast<int>(members_.size());
    members_.push_back({assembly, static_cast<std::uint32_t>(velocities_.size())});
    velocities_.resize(velocities_.size() + 6 + assemblies_[assembly].drives.size());
  }
  return members_[member_of_[assembly]];
}

ContactSolver::Batch& ContactSolver::open_batch(std::size_t colour, bool two_sided) {
  if (colour == colours_used_) {
    if (colours_used_++ == colours_.size()) colours_.emplace_back();
    colours_[colour].clear();
  }
  for (const std::size_t index : colours_[colour]) {
    const ContactBatch& numbers = batches_[index].numbers;
    if (numbers.lanes < lane_count && numbers.two_sided == two_sided) return batches_[index];
  }
  if (batches_used_ == batches_.size()) batches_.emplace_back();
  colours_[colour].push_back(batches_used_);
  Batch& batch = batches_[batches_used_++];
  batch.numbers = {.two_sided = two_sided};
  return batch;
}

void ContactSolver::add_lane(Manifold& manifold, std::size_t colour, int sharers) {
  const ContactKey key = manifold.key;
  Batch& batch = open_batch(colour, key.other != none);
  const int index = batch.numbers.lanes++;
  Lane& lane = batch.lanes[index];
  lane.manifold = &manifold;
  const auto locate = [&](int side, int assembly, int collider) {
    const int wheel = assemblies_[assembly].model->colliders[collider].wheel;
    lane.body[side] = member(assembly).first;
    lane.wheel[side] = wheel == none ? no_wheel : lane.body[side] + 6 + wheel;
  };
  locate(0, manifold.owner, key.collider);
  if (key.other != none) locate(1, key.other, key.other_collider);
  batch.numbers.sharers.lane[index] = static_cast<float>(sharers);
  lane.tangents = fill_lane(batch.numbers, index, manifold, assemblies_, gravity_, settings_.step);
}

void ContactSolver::load() {
  for (const Member& member : members_) {
    const Assembly& assembly = assemblies_[member.assembly];
    const Vec6 velocity = assembly.local_velocity(assembly.step_axes);
    std::size_t at = member.first;
    for (const double unit : assembly.mobility.unit_velocity(velocity)) {
      velocities_[at++] = static_cast<float>(unit);
    }
    for (std::size_t w = 0; w < assembly.movement.wheels.size(); ++w) {
      const Mobility::WheelTerms& terms = assembly.mobility.wheel(w);
      velocities_[at++] = static_cast<float>(
          terms.root_inertia * (assembly.movement.wheels[w].rate + dot(terms.coupling, velocity)));
    }
  }
  loaded_ = velocities_;
}

void ContactSolver::store() {
  // Adding 0 gives a zero one sign, whichever lanes shared a batch.
  const auto change = [&](std::size_t at) {
    return static_cast<double>(velocities_[at]) - static_cast<double>(loaded_[at]) + 0.0;
  };
  for (const Member& member : members_) {
    Assembly& assembly = assemblies_[member.assembly];
    Vec6 unit{};
    for (std::size_t i = 0; i < 6; ++i) unit[i] = change(member.first + i);
    assembly.add_unit_velocity(assembly.step_axes, unit);
    for (std::size_t w = 0; w < assembly.movement.wheels.size(); ++w) {
      assembly.movement.wheels[w].rate +=
          change(member.first + 6 + w) / assembly.mobility.wheel(w).root_inertia;
    }
  }
}

void ContactSolver::gather(Batch& batch) {
  for (int side = 0; side < sides_of(batch.numbers); ++side) {
    Column* columns = batch.numbers.velocity.at + std::ptrdiff_t{side} * side_size;
    for (int lane = 0; lane < batch.numbers.lanes; ++lane) {
      const float* body = &velocities_[batch.lanes[lane].body[side]];
      for (int i = 0; i < 6; ++i) columns[i].lane[lane] = body[i];
      columns[6].lane[lane] = velocities_[batch.lanes[lane].wheel[side]];
    }
  }
}

void ContactSolver::scatter(const Batch& batch, const LaneRow& change) {
  for (int side = 0; side < sides_of(batch.numbers); ++side) {
    const Column* columns = change.at + std::ptrdiff_t{side} * side_size;
    for (int lane = 0; lane < batch.numbers.lanes; ++lane) {
      const float share = batch.numbers.sharers.lane[lane] > 1 ? 0.5F : 1.0F;
      float* body = &velocities_[batch.lanes[lane].body[side]];
      for (int i = 0; i < 6; ++i) body[i] += columns[i].lane[lane] * share;
      velocities_[batch.lanes[lane].wheel[side]] += columns[6].lane[lane];
    }
  }
}

void ContactSolver::warm_start() {
  for (std::size_t colour = 0; colour < colours_used_; ++colour) {
    for (const std::size_t index : colours_[colour]) {
      scatter(batches_[index], batches_[index].numbers.warm_start);
    }
  }
}

void ContactSolver::run(Pass pass) {
  for (std::size_t colour = 0; colour < colours_used_; ++colour) {
    for (const std::size_t index : colours_[colour]) {
      gather(batches_[index]);
      kernel_(batches_[index].numbers, pass, settings_);
    }
    if (pass == Pass::advance) continue;
    for (const std::size_t index : colours_[colour]) {
      scatter(batches_[index], batches_[index].numbers.change);
    }
  }
}

double ContactSolver::effort() const {
  double sum = 0;
  for (const Batch& batch : std::span(batches_).first(batches_used_)) {
    for (int lane = 0; lane < batch.numbers.lanes; ++lane) {
      sum += batch.numbers.effort.lane[lane];
    }
  }
  return sum;
}

void ContactSolver::finish() {
  for (std::size_t i = 0; i < batches_used_; ++i) {
    const Batch& batch = batches_[i];
    for (int index = 0; index < batch.numbers.lanes; ++index) {
      const Lane& lane = batch.lanes[index];
      read_lane(batch.numbers, index, lane.tangents, settings_.step, *lane.manifold);
    }
  }
}

}  // namespace pitwall
