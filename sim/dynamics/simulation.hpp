#pragma once

#include <vector>

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/contact_finder.hpp"
#include "sim/dynamics/contact_solver.hpp"
#include "sim/dynamics/mechanism.hpp"

namespace pitwall {

/// Everything physical in a world.
struct Stage {
  Scenery scenery;
  std::vector<Assembly> assemblies;
  std::vector<Mechanism> mechanisms;
  std::vector<AssemblyPair> joined;
  std::vector<AssemblyPair> exempt;  ///< Sorted. They never touch.
};

/// Steps a stage. It keeps only scratch space, so it is no part of the state.
class Simulation {
 public:
  Simulation(const WorldConfig& config, Simd simd);

  void step(Stage& stage);

 private:
  /// Assemblies that take a step together.
  struct Group {
    std::vector<int> members;
    std::vector<Mechanism*> mechanisms;
    std::vector<Manifold> manifolds;
    Outlook outlook;
  };

  void substep(Stage& stage, double step);
  void advance_in_slices(Stage& stage, const Island& island, Outlook outlook, double step);
  void advance(Stage& stage, Group& group, double step);
  void solve_half(Stage& stage, Group& group, Pass pass, double step);
  void sweep(Stage& stage, const Group& group, Pass pass);
  void solve_joints(Stage& stage, const Group& group);
  void bounce(Stage& stage, const Group& group);
  [[nodiscard]] int iterations(const Group& group) const;

  WorldConfig config_;
  IslandFinder islands_;
  ContactFinder finder_;
  ContactSolver solver_;
  Group calm_;
  Group alone_;
  std::vector<Mechanism*> mechanism_of_;
};

}  // namespace pitwall
