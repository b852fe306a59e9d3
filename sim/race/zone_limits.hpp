#pragma once

#include "pitwall/sim/world_spec.hpp"

namespace pitwall {

/// Each refuses what would cost a race too much, or throw its cars about too fast.
MaybeError check_gravity_limit(const WorldSpec& track);
MaybeError check_timed_limits(const WorldSpec& track);

}  // namespace pitwall
