#pragma once

#include "server/conformance/golden.hpp"

namespace pitwall {

enum class GoldenSet {
  quick,    ///< The scenes: a fraction of a second.
  current,  ///< Those, and a whole race on each built-in track.
  all,      ///< Those, and the goldens of each released physics version.
};

Result<std::vector<Golden>> load_goldens(GoldenSet set);

}  // namespace pitwall
