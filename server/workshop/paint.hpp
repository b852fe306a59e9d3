#pragma once

#include "pitwall/sim/track.hpp"

namespace pitwall::cli {

/// Warns of fixed geometry that lies on the road like paint, whose edges trip cars. The track must
/// be one that a world can be built from.
std::vector<Error> paint_warnings(const TrackSpec& track);

}  // namespace pitwall::cli
