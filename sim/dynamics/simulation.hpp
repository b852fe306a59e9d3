#pragma once

#include <vector>

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/island_solver.hpp"

namespace pitwall {

/// Steps a scene, which must outlive it and stay where it is. It keeps only scratch space, so it is
/// no part of the state.
class Simulation {
 public:
  Simulation(const WorldConfig& config, Simd simd, Scene& scene);

  void set_workers(Workers workers);
  /// One frame. Gives the work that it took.
  StepCounters step();

 private:
  void advance(std::span<const Island> islands, double duration);

  WorldConfig config_;
  const Kernels* kernels_;
  Scene* scene_;
  Workers workers_;
  IslandFinder islands_;
  std::vector<IslandSolver> solvers_;
};

}  // namespace pitwall
