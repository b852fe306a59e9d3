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

  [[nodiscard]] int order_policy() const { return config_.contact_normal_order_policy; }
  [[nodiscard]] Vec3 gravity() const { return config_.gravity; }

  const std::span<Articulation> articulations;
  const double horizon;
  std::vector<Manifold>& all;
  StepCounters& counters;
  StepHints hints;

 private:
  const WorldConfig& config_;
};

/// How the points of a collider, at `frame` in its articulation, move as a unit `normal` there
/// turns.
Manifold::Rounding rounding_of(const Model& model, const Collider& collider, const Frame& frame,
                               Vec3 normal);

/// Whether a body's proxies would make its searches much cheaper than they are.
bool is_worth_coarsening(const Articulation& articulation);

}  // namespace pitwall
