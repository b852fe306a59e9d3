#pragma once

#include "pitwall/sim/lab.hpp"

namespace pitwall::physics_1 {

/// Names the first thing in a spec that physics 1 would leave out. Rules must be its own, or as
/// made.
MaybeError check_nothing_newer(const RaceSetup& setup);
MaybeError check_nothing_newer(const SceneSpec& scene);

}  // namespace pitwall::physics_1
