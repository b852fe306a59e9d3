#pragma once

#include <span>
#include <utility>
#include <vector>

#include "sim/dynamics/articulation.hpp"
#include "sim/math/disjoint_sets.hpp"

namespace pitwall {

/// Two articulations, the lower index first.
using ArticulationPair = std::pair<int, int>;

/// Articulations that may act on each other within a step. Both lists rise.
struct Island {
  std::span<const int> members;
  std::span<const ArticulationPair> pairs;  ///< Those that may touch.
};

class IslandFinder {
 public:
  explicit IslandFinder(std::size_t articulations);

  /// `joined` pairs share an island however far apart; `exempt` ones, sorted, never touch.
  std::span<const Island> find(std::span<const Articulation> articulations,
                               std::span<const ArticulationPair> joined,
                               std::span<const ArticulationPair> exempt, double step);

 private:
  /// All that an articulation might reach within the step.
  struct Ball {
    double start = 0;  ///< Its least x.
    int articulation = 0;
    Vec3 centre;
    double radius = 0;
  };

  void find_pairs(std::span<const Articulation> articulations, double step);
  void list_islands(std::span<const Articulation> articulations);

  std::vector<double> knock_;  ///< How far a hit within the step might throw each.
  std::vector<Ball> by_start_;
  std::vector<ArticulationPair> pairs_;
  DisjointSets sets_;
  std::vector<int> members_;
  std::vector<Island> islands_;
};

}  // namespace pitwall
