// The step. For each island, until its time is used up:
//
//   search    Find the contacts along each body's straight path, and choose the substeps.
//   substep   Kick:    half of gravity; contacts and joints aim at where the drift will end.
//             Hold:    where that has not converged, the backstop keeps bodies out of the road.
//             Drift:   free flight, with the joints projected.
//             Refresh: follow each contact's features to the new poses.
//             Kick:    the other half; contacts and joints stop all motion into them.
//             Bounce:  restitution, where there was an impact.
//
// That is RATTLE, which loses no energy on a curve. A search lasts for up to a frame, and
// ends sooner if a body strays from its path.
#pragma once

#include <vector>

#include "sim/dynamics/backstop.hpp"
#include "sim/dynamics/contact_finder.hpp"
#include "sim/dynamics/contact_solver.hpp"
#include "sim/dynamics/island_clock.hpp"
#include "sim/dynamics/scene.hpp"

namespace pitwall {

/// Takes islands forward, with all their contacts sharing the solver's lanes. `advance` touches
/// nothing outside them, so several may run at once, and none changes a bit of another.
class IslandSolver {
 public:
  IslandSolver(const WorldConfig& config, const Kernels& kernels, Scene& scene);

  void advance(std::span<const Island> islands, double duration);
  /// Lets those that halted go on with what the others have left. It reads the whole scene, so call
  /// it on one solver after another, once all have advanced.
  void resume_halted();
  /// Gives all that it has done since the last call.
  StepCounters take_counters() { return std::exchange(counters_, {}); }

 private:
  void run_clocks();
  void search();
  void substep();

  void kick_all(Mechanism::Half half);
  void drift_all();
  void solve(ContactPass pass, bool all);
  void solve_joints(Mechanism& mechanism);
  void solve_cars(std::span<const int> cars, ContactPass pass);
  bool choose_affordable(ContactPass pass, int iterations);
  void note_unconverged(int member);
  void undo_all_runaways();
  void hold_unconverged();
  void bounce();
  void end_substep();
  [[nodiscard]] std::size_t bodies_held_up(const Island& island) const;
  void list_running();

  WorldConfig config_;
  Scene* scene_;
  ContactFinder finder_;
  ContactSolver contacts_;
  Backstop backstop_;
  StepCounters counters_;
  std::vector<IslandClock> clocks_;
  std::vector<IslandClock> halted_;
  std::vector<Manifold> manifolds_;
  // Of the islands that still step on the last search.
  std::vector<int> members_;
  std::vector<Mechanism*> mechanisms_;
  std::vector<Mechanism*> chosen_mechanisms_;
  std::vector<int> working_cars_;  ///< Those with a drivetrain or weights.
  std::vector<int> chosen_cars_;
  std::vector<int>
      unconverged_;  ///< In this biased pass. A mechanism is named by its first member.
};

}  // namespace pitwall
