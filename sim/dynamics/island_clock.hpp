#pragma once

#include "sim/dynamics/scene.hpp"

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
      : island_(&island), scene_(&scene), left_(duration), longest_(substep) {}

  [[nodiscard]] const Island& island() const { return *island_; }
  [[nodiscard]] bool is_done() const { return left_ == 0; }
  [[nodiscard]] bool is_running() const { return substeps_ > 0; }

  /// Gives how far ahead to search.
  double begin_search();
  /// Chooses the substeps on that search, and notes each member's path.
  void plan(const StepHints& hints);
  /// Counts a substep. False if it was the last on this search.
  bool tick();

 private:
  /// The longest that is within `most` and divides the time left evenly. Uneven substeps would pump
  /// energy into a chain that shakes.
  [[nodiscard]] double even_step(double most) const;
  [[nodiscard]] double shortest_affordable() const;
  [[nodiscard]] int work_left() const;
  /// Whether its allowance was gone when this search began.
  [[nodiscard]] bool is_thrifty() const { return work_before_ <= 0; }

  const Island* island_;
  Scene* scene_;
  double left_;
  double longest_;
  double horizon_ = 0;
  double next_horizon_ = 1e300;
  double step_ = 0;
  int substeps_ = 0;  ///< Left on this search.
  int work_before_ = 0;
  int substep_cost_ = 0;  ///< The work of the last search and its first substep.
};

}  // namespace pitwall
