#pragma once

#include <span>

#include "sim/dynamics/articulation.hpp"

namespace pitwall {

/// Call at the start of a substep.
inline void note_launch(Articulation& body) {
  body.launch = {body.movement.velocity, unrotate(body.axes, body.movement.spin)};
}

/// A pass that runs out of work can fling a light body that is being crushed. Once that body turns
/// too far in a substep for its contacts and joints to follow, each pass flings it harder. So if
/// the island has made energy, such a body gets back the motion with which it began the substep.
void undo_runaways(std::span<const int> island, std::span<Articulation> articulations);

}  // namespace pitwall
