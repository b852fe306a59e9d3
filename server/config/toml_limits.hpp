#pragma once

#include <string_view>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// Refuses TOML with far more keys, tables and lists than a config can use. Call it before toml++,
/// which recurses once for each part of a dotted key, without limit. The error's `field` is a line.
MaybeError check_toml_limits(std::string_view text);

}  // namespace pitwall
