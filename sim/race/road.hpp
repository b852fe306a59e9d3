#pragma once

#include "sim/race/route.hpp"

namespace pitwall {

/// Adds the track's road, walls, scenery and joints. The road is one fixed body for each material,
/// named `track:road`, `track:road-2` and so on; the walls are `track:wall` likewise.
MaybeError add_track(const TrackSpec& track, const Route& route, WorldSpec& world);

}  // namespace pitwall
