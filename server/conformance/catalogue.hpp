#pragma once

#include "server/conformance/golden.hpp"

namespace pitwall {

/// `quick` is the scenes: a fraction of a second. `all` adds a whole race on each built-in track.
enum class GoldenSet { quick, all };

Result<std::vector<Golden>> load_goldens(GoldenSet set);

}  // namespace pitwall
