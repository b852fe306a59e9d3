#pragma once

#include "sim/race/route.hpp"

namespace pitwall {

/// Adds the zones to a world. `route` is null in a scene that has no track.
MaybeError place_zones(std::span<const ZoneSpec> zones, const Route* route, WorldSpec& world);

}  // namespace pitwall
