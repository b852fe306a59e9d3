#pragma once

#include <vector>

#include "sim/dynamics/pair_collider.hpp"
#include "sim/dynamics/scenery_collider.hpp"

namespace pitwall {

/// One search: finds an island's manifolds, each with its motor and its warm start.
class ContactFinder {
 public:
  ContactFinder(const WorldConfig& config, ProbeKernel probe, Stage& stage)
      : config_(config),
        assemblies_(stage.assemblies),
        scenery_(stage.scenery, probe),
        motions_(stage.assemblies.size()) {}

  /// Looks `horizon` seconds ahead, and appends to `manifolds`.
  StepHints find(const Island& island, double horizon, std::vector<Manifold>& manifolds,
                 StepCounters& counters);

 private:
  WorldConfig config_;
  std::span<Assembly> assemblies_;
  PairCollider pairs_;
  SceneryCollider scenery_;
  std::vector<BodyMotion> motions_;
};

}  // namespace pitwall
