#pragma once

#include "server/conformance/golden.hpp"

namespace pitwall {

/// All the goldens of physics 1, from its archive's content.
Result<std::vector<Golden>> load_released_goldens();

/// What its release recorded for them.
std::vector<std::string> released_golden_lines();

}  // namespace pitwall
