#pragma once

#include <cstdint>

namespace pitwall {

/// The work of one frame. Every machine, vector width and number of threads counts the same.
struct StepCounters {
  std::uint64_t searches = 0;     ///< Contact searches, one for each body that took part.
  std::uint64_t substeps = 0;     ///< One for each body that took it.
  std::uint64_t shape_tests = 0;  ///< Between two convex shapes, or a shape and a triangle's edge.
  std::uint64_t triangle_tests = 0;  ///< Against a triangle's plane.
  std::uint64_t manifolds = 0;       ///< Found by all the searches.
  std::uint64_t contact_solves = 0;  ///< Manifolds times iterations.
  std::uint64_t joint_solves = 0;    ///< Joints times direct solves.
  std::uint64_t coarse_bodies = 0;   ///< Bodies that ended the frame colliding as their proxies.
  std::uint64_t halted_bodies = 0;   ///< Bodies whose frame was cut short at the bound on work.
  std::uint64_t work = 0;            ///< All of the above, weighted by cost.

  StepCounters& operator+=(const StepCounters& other);
  bool operator==(const StepCounters&) const = default;
};

}  // namespace pitwall
