#pragma once

#include "pitwall/sim/world_spec.hpp"

namespace pitwall {

/// Refuses a track that would make a frame too costly. `track` holds its road, bodies and joints.
/// What cannot be simulated at all is left for `World::create` to refuse.
MaybeError check_track_limits(const WorldSpec& track);

}  // namespace pitwall
