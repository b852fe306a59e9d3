#pragma once

#include <vector>

#include "pitwall/sim/counters.hpp"
#include "pitwall/sim/world_spec.hpp"
#include "sim/dynamics/island_clock.hpp"
#include "sim/dynamics/mover.hpp"

namespace pitwall {

/// One search of one island: turns what collision finds into manifolds, and keeps the hints.
class ManifoldList {
 public:
  ManifoldList(const WorldConfig& config, std::span<Articulation> bodies, double ahead,
               std::vector<Manifold>& manifolds, StepCounters& counts)
      : articulations(bodies), horizon(ahead), all(manifolds), counters(counts), config_(config) {}

  /// With its materials mixed, and no points yet.
  Manifold& add(int owner, ContactKey key, const Material& other);
  /// `other` is in the owner's frame.
  Manifold& add(int owner, ContactKey key, ContactPatch& patch, const Material& material,
                const Mover& mover, const Mover& other, double slack);
  void add_point(Manifold& manifold, LanePoint point, double approach, double slack);

  /// Notes a contact that would leave what it touches within `travel`. `reach` is its shape's.
  void slides_off(Vec3 travel, double reach);
  /// Notes that those from `first` on are the island's manifolds between two bodies.
  void end_pairs(std::size_t first) {
    first_pair_ = first;
    pair_count_ = all.size() - first;
  }
  [[nodiscard]] std::span<Manifold> pairs() const {
    return std::span(all).subspan(first_pair_, pair_count_);
  }

  [[nodiscard]] int order_policy() const { return config_.contact_normal_order_policy; }

  const std::span<Articulation> articulations;
  const double horizon;
  std::vector<Manifold>& all;
  StepCounters& counters;
  StepHints hints;

 private:
  const WorldConfig& config_;
  std::size_t first_pair_ = 0;
  std::size_t pair_count_ = 0;
};

/// How the points of a collider, at `frame` in its articulation, move as a unit `normal` there
/// turns.
Manifold::Rounding rounding_of(const Model& model, const Collider& collider, const Frame& frame,
                               Vec3 normal);

/// Whether a body's proxies would make its searches much cheaper than they are.
bool is_worth_coarsening(const Articulation& articulation);

}  // namespace pitwall
