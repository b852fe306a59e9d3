#pragma once

#include "pitwall/sim/track.hpp"

namespace pitwall {

/// Refuses lanes that are on no route, and what cannot be combined with lanes.
MaybeError check_lanes(const TrackSpec& track);

}  // namespace pitwall
