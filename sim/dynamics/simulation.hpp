#pragma once

#include <vector>

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/island_stepper.hpp"

namespace pitwall {

/// Steps a stage. It keeps only scratch space, so it is no part of the state.
class Simulation {
 public:
  Simulation(const WorldConfig& config, Simd simd);

  void set_workers(Workers workers);
  void step(Stage& stage);

 private:
  void share_out(Stage& stage, double step, int substeps);

  int substeps_;
  Workers workers_;
  IslandFinder islands_;
  std::vector<IslandStepper> steppers_;
};

}  // namespace pitwall
