#include "sim/dynamics/constraint_graph.hpp"

#include <bit>

#include "sim/math/assert.hpp"

namespace pitwall {
namespace {

void add_lane(ContactBatch& batch, const Manifold& manifold, int sharers, SolverBodies& bodies) {
  PITWALL_ASSERT(batch.lanes < lane_count);
  PITWALL_ASSERT(batch.two_sided == (manifold.key.other != none));
  const int lane = batch.lanes++;
  const auto add_side = [&](int side, int articulation, int collider) {
    const int body = batch.body[side][lane] = bodies.index_of(articulation);
    batch.side[side][lane] = bodies.side(body, collider);
    ++bodies[body].manifolds;
  };
  batch.manifold[lane] = &manifold;
  add_side(0, manifold.owner, manifold.key.collider);
  if (batch.two_sided) add_side(1, manifold.key.other, manifold.key.other_collider);
  batch.sharers.lane[lane] = static_cast<float>(sharers);
  batch.many_points = batch.many_points || manifold.count > 2;
}

}  // namespace

void ConstraintGraph::reserve(std::size_t articulations, std::size_t manifolds) {
  nodes_.reserve(articulations);
  next_of_each_.reserve(articulations);
  by_colour_.reserve(manifolds);
  batches_.reserve(manifolds / 4);
}

void ConstraintGraph::colour(std::span<const Manifold> manifolds, SolverBodies& bodies) {
  nodes_.assign(bodies.size(), {});
  used_ = 0;
  first_open_ = 0;
  colour_pairs(manifolds, bodies);
  first_open_ = used_;
  colour_statics(manifolds, bodies);
  for (ContactBatch& batch : batches()) {
    batch.running = (1U << batch.lanes) - 1;
    for (int lane = batch.lanes; lane < lane_count; ++lane) {
      batch.manifold[lane] = batch.manifold[0];
      batch.sharers.lane[lane] = batch.sharers.lane[0];
      for (auto& side : batch.side) side[lane] = side[0];
    }
  }
}

/// In the order given, a train of cars would need a batch for every manifold. So each takes the
/// first colour that neither of its articulations has, and one colour is placed after another.
void ConstraintGraph::colour_pairs(std::span<const Manifold> manifolds, SolverBodies& bodies) {
  const auto node = [&](int articulation) -> Node& {
    return nodes_[bodies.index_of(articulation)];
  };
  by_colour_.clear();
  for (std::size_t i = 0; i < manifolds.size(); ++i) {
    if (manifolds[i].key.other == none) continue;
    Node& a = node(manifolds[i].owner);
    Node& b = node(manifolds[i].key.other);
    const std::uint64_t taken = a.colours | b.colours;
    const std::uint64_t colour = ~taken & (taken + 1);
    a.colours |= colour;
    b.colours |= colour;
    by_colour_.emplace_back(std::countr_one(taken), i);
  }
  std::ranges::sort(by_colour_);
  for (const auto& [colour, index] : by_colour_) {
    const Manifold& manifold = manifolds[index];
    Node& a = node(manifold.owner);
    Node& b = node(manifold.key.other);
    const std::size_t batch = batch_with_room(std::max(a.next_batch, b.next_batch), true, 1);
    a.next_batch = b.next_batch = batch + 1;
    add_lane(batches_[batch], manifold, 1, bodies);
  }
}

/// One from each articulation in turn, which fills the lanes. An articulation's manifolds are
/// together.
void ConstraintGraph::colour_statics(std::span<const Manifold> manifolds, SolverBodies& bodies) {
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
      const int articulation = manifolds[i].owner;
      const int sharers = manifolds[i].twin_follows ? 2 : 1;
      Node& owner = nodes_[bodies.index_of(articulation)];
      const std::size_t batch = batch_with_room(owner.next_batch, false, sharers);
      owner.next_batch = batch + 1;
      for (int twin = 0; twin < sharers; ++twin) {
        PITWALL_ASSERT(continues(i, articulation));
        add_lane(batches_[batch], manifolds[i++], sharers, bodies);
      }
      if (continues(i, articulation)) next_of_each_[kept++] = i;
    }
    next_of_each_.resize(kept);
  }
}

std::size_t ConstraintGraph::batch_with_room(std::size_t from, bool two_sided, int lanes) {
  while (first_open_ < used_ && batches_[first_open_].lanes >= lane_count - 1) ++first_open_;
  for (std::size_t i = std::max(from, first_open_); i < used_; ++i) {
    if (batches_[i].lanes + lanes <= lane_count) return i;
  }
  if (used_ == batches_.size()) batches_.emplace_back();
  ContactBatch& batch = batches_[used_];
  batch.lanes = 0;
  batch.two_sided = two_sided;
  batch.many_points = false;
  return used_++;
}

}  // namespace pitwall
