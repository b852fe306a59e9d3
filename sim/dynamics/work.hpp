// The work bound. Each body has an allowance of work for a frame. Shorter substeps and further
// iterations are optional, and it gets them only while it has some left. Beyond that there are two
// cheaper modes:
//
//   thrifty  An island with no allowance left searches less often, and projects its joints less.
//   coarse   A body whose shapes are too costly collides as simple proxies for some frames.
//
// The counts are integers, and depend on nothing that a snapshot lacks.
#pragma once

#include "pitwall/sim/counters.hpp"
#include "sim/dynamics/articulation.hpp"

namespace pitwall {

inline void charge(Articulation& payer, int work, StepCounters& counters) {
  payer.work_left -= work;
  counters.work += work;
}

}  // namespace pitwall
