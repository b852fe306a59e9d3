#include "pitwall/sim/counters.hpp"

namespace pitwall {

StepCounters& StepCounters::operator+=(const StepCounters& other) {
  searches += other.searches;
  substeps += other.substeps;
  shape_tests += other.shape_tests;
  triangle_tests += other.triangle_tests;
  manifolds += other.manifolds;
  contact_solves += other.contact_solves;
  joint_solves += other.joint_solves;
  coarse_bodies += other.coarse_bodies;
  halted_bodies += other.halted_bodies;
  work += other.work;
  return *this;
}

}  // namespace pitwall
