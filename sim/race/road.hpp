#pragma once

#include "sim/race/route.hpp"

namespace pitwall {

/// Adds the track's road, walls, scenery and joints. The road is one fixed body for each material,
/// named `track:road`, `track:road-2` and so on; the walls are `track:wall` likewise.
MaybeError add_track(const TrackSpec& track, const Route& route, WorldSpec& world);

/// The track with its road and walls among its bodies. It gives the same races, bit for bit.
Result<TrackSpec> with_road_paved(const TrackSpec& track);

}  // namespace pitwall
