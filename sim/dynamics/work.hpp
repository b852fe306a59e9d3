// The work bound. A step must search at most once in each substep, and iterate once in each pass.
// Shorter substeps and further iterations are optional, and a body gets them only while it has
// allowance left. The counts are integers, and depend on nothing that a snapshot lacks.
#pragma once

#include "pitwall/sim/counters.hpp"
#include "sim/dynamics/articulation.hpp"

namespace pitwall {

inline void charge(Articulation& payer, int work, StepCounters& counters) {
  payer.work_left -= work;
  counters.work += work;
}

}  // namespace pitwall
