#pragma once

#include <span>
#include <utility>
#include <vector>

#include "sim/dynamics/assembly.hpp"
#include "sim/math/disjoint_sets.hpp"

namespace pitwall {

/// Two assemblies, the lower index first.
using AssemblyPair = std::pair<int, int>;

/// Assemblies that may act on each other within a step. Both lists rise.
struct Island {
  std::span<const int> members;
  std::span<const AssemblyPair> pairs;  ///< Those that may touch.
};

class IslandFinder {
 public:
  explicit IslandFinder(std::size_t assemblies);

  /// `joined` pairs share an island however far apart; `exempt` ones, sorted, never touch.
  std::span<const Island> find(std::span<const Assembly> assemblies,
                               std::span<const AssemblyPair> joined,
                               std::span<const AssemblyPair> exempt, double step);

 private:
  /// All that an assembly might reach within the step.
  struct Ball {
    double start = 0;  ///< Its least x.
    int assembly = 0;
    Vec3 centre;
    double radius = 0;
  };

  void find_pairs(std::span<const Assembly> assemblies, double step);
  void list_islands(std::span<const Assembly> assemblies);

  std::vector<double> knock_;  ///< How far a hit within the step might throw each.
  std::vector<Ball> by_start_;
  std::vector<AssemblyPair> pairs_;
  DisjointSets sets_;
  std::vector<int> members_;
  std::vector<Island> islands_;
};

}  // namespace pitwall
