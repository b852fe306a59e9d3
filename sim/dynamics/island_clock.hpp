#pragma once

#include <optional>

#include "sim/dynamics/island_budget.hpp"

namespace pitwall {

/// How long the contacts of a search can be trusted.
struct StepHints {
  double until_hit = 1e300;     ///< Until a violent impact.
  double until_turned = 1e300;  ///< Until a shape that is near another has turned far.
  double until_slid = 1e300;    ///< Until a contact has slid off what it touches.
};

/// Cuts one island's time into searches and substeps, within the island's allowance of work.
class IslandClock {
 public:
  IslandClock(const Island& island, Scene& scene, double duration, double substep)
      : island_(&island),
        scene_(&scene),
        budget_(island.members, scene.articulations, physics.substeps * substep),
        left_(duration),
        longest_(substep) {}

  [[nodiscard]] const Island& island() const { return *island_; }
  [[nodiscard]] bool is_done() const { return left_ == 0; }
  [[nodiscard]] bool is_running() const { return substeps_ > 0; }
  [[nodiscard]] bool has_halted() const { return time_lost_ > 0; }
  [[nodiscard]] bool has_work_to_spare() const { return budget_.balance() > 0; }

  struct Search {
    double horizon = 0;    ///< How far ahead to look.
    double most_work = 0;  ///< Past this, it should give up.
  };
  /// Empty if it cannot pay for another search, and has halted.
  std::optional<Search> begin_search();
  /// Chooses the substeps on that search, and notes each member's path. It halts if the search
  /// gave up.
  void plan(const std::optional<StepHints>& hints);
  /// Counts a substep. False if it was the last on this search.
  bool tick();
  /// Goes on after a halt, if it can borrow the work.
  bool resume();

 private:
  /// The longest that is within `most` and divides the time left evenly. Uneven substeps would pump
  /// energy into a chain that shakes.
  [[nodiscard]] double even_step(double most) const;
  [[nodiscard]] double shortest_affordable() const;
  [[nodiscard]] double fastest_spin() const;
  void choose_substeps(const StepHints& hints);
  [[nodiscard]] bool has_strayed() const;
  void halt();

  const Island* island_;
  Scene* scene_;
  IslandBudget budget_;
  double left_;
  double longest_;
  bool has_stepped_ = false;
  double time_lost_ = 0;  ///< By halting.
  double next_horizon_ = 1e300;
  int slice_work_ = 0;  ///< Of the last search and its first substep.

  // Of the search in hand.
  int balance_before_ = 0;
  double horizon_ = 0;
  double thrifty_horizon_ = 0;  ///< Only a danger ends it sooner. It is 0 with work to spare.
  double step_ = 0;
  int substeps_ = 0;  ///< How many are left.
};

}  // namespace pitwall
