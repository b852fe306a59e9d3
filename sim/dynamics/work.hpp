// The work bound. Each body has an allowance of work for a frame. Shorter substeps and further
// iterations are optional, and it gets them only while it has some left. Beyond that:
//
//   coarse   A body whose shapes are too costly collides as simple proxies for some frames.
//   thrifty  An island that cannot pay for the rest of the frame searches less often, takes longer
//            substeps and projects its joints less.
//   halted   An island that has spent its overdraft too, and cannot safely go on without more work,
//            waits for the others. It borrows what they leave, and if that is not enough it stays
//            as it is until the next frame. This is what makes the bound a hard one.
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
