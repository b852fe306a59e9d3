#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/solver_bodies.hpp"

namespace pitwall {

/// Colours the manifolds of many islands into batches of lanes.
///
/// No articulation appears twice in a batch, but for mirror twins, which split its mass. Each
/// articulation meets other articulations first and the static geometry last, in an order that only
/// its island decides. So what shares a batch changes no bit.
class ConstraintGraph {
 public:
  void reserve(std::size_t articulations, std::size_t manifolds);
  /// Counts each body's manifolds. The batches point into both arguments.
  void colour(std::span<const Manifold> manifolds, SolverBodies& bodies);
  [[nodiscard]] std::span<ContactBatch> batches() { return {batches_.data(), used_}; }

 private:
  struct Node {
    std::size_t next_batch = 0;
    std::uint64_t colours = 0;  ///< A bit for each that its pairs have taken.
  };

  void colour_pairs(std::span<const Manifold> manifolds, SolverBodies& bodies);
  void colour_statics(std::span<const Manifold> manifolds, SolverBodies& bodies);
  std::size_t batch_with_room(std::size_t from, bool two_sided, int lanes);

  std::vector<Node> nodes_;
  std::vector<std::pair<int, std::size_t>> by_colour_;
  std::vector<std::size_t> next_of_each_;
  std::vector<ContactBatch> batches_;
  std::size_t used_ = 0;
  std::size_t first_open_ = 0;  ///< Those before it are as good as full.
};

}  // namespace pitwall
