#pragma once

#include <span>
#include <string>

#include "server/workshop/test_drive.hpp"

namespace pitwall::cli {

/// A plan of a valid track, seen from above with -Z up the page. One unit is one metre.
std::string track_svg(const TrackSpec& track, std::span<const Mishap> mishaps);

}  // namespace pitwall::cli
