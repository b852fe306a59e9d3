#pragma once

#include <vector>

#include "sim/dynamics/pair_collider.hpp"
#include "sim/dynamics/static_collider.hpp"

namespace pitwall {

/// One search: finds an island's manifolds, each with its motor and its warm start.
class ContactFinder {
 public:
  ContactFinder(const WorldConfig& config, ProbeKernel probe, Scene& scene)
      : config_(config),
        articulations_(scene.articulations),
        statics_(scene.statics, probe),
        motions_(scene.articulations.size()) {}

  /// Appends to `manifolds`. If the work is too much it gives up, and appends nothing.
  std::optional<StepHints> find(const Island& island, IslandClock::Search search,
                                std::vector<Manifold>& manifolds, StepCounters& counters);

 private:
  WorldConfig config_;
  std::span<Articulation> articulations_;
  PairCollider pairs_;
  StaticCollider statics_;
  std::vector<BodyMotion> motions_;
};

}  // namespace pitwall
