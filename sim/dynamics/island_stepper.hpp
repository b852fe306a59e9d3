#pragma once

#include <vector>

#include "sim/dynamics/contact_finder.hpp"
#include "sim/dynamics/contact_solver.hpp"
#include "sim/dynamics/energy_guard.hpp"
#include "sim/dynamics/stage.hpp"

namespace pitwall {

/// Takes islands forward. It touches nothing outside them, so several may run at once.
class IslandStepper {
 public:
  IslandStepper(const WorldConfig& config, const Kernels& kernels);

  /// Takes those that will stay calm through `substeps` on one set of contacts, and marks
  /// their members. It leaves the others as they are.
  void stride(Stage& stage, std::span<const Island> islands, double step, int substeps);
  void substep(Stage& stage, std::span<const Island> islands, double step);

 private:
  /// Assemblies that take a step together.
  struct Group {
    std::vector<int> members;
    std::vector<Mechanism*> mechanisms;
    std::vector<Manifold> manifolds;
    Outlook outlook;
  };

  /// In the body's frame.
  struct Flight {
    Vec3 spin;
    Vec3 spin_change;
  };

  /// Past `fewest`, a pass goes on only while its sweeps do much.
  struct Sweeps {
    int fewest = 0;
    int most = 0;
  };

  [[nodiscard]] static bool may_stride(const Stage& stage, int member, double span);
  void advance_in_slices(Stage& stage, const Island& island, Outlook outlook, double step);
  void advance(Stage& stage, Group& group, double step);
  void begin_step(Stage& stage, Group& group, double step);
  void take_substep(Stage& stage, Group& group, double step);
  void take_stride(Stage& stage, double step, int substeps);
  void end_step(Stage& stage, Group& group);
  void solve_half(Stage& stage, Group& group, Pass pass, double step);
  void sweep(Stage& stage, const Group& group, Pass pass);
  void solve_joints(Stage& stage, const Group& group);
  void bounce(Stage& stage, const Group& group);
  [[nodiscard]] Sweeps sweeps_for(const Group& group) const;
  static double slight_effort(const Stage& stage, const Group& group);

  WorldConfig config_;
  ContactFinder finder_;
  ContactSolver solver_;
  EnergyGuard energy_guard_;
  Group calm_;
  Group alone_;
  std::vector<Flight> flights_;  ///< For each member of a stride.
};

}  // namespace pitwall
