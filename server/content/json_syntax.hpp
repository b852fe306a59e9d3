#pragma once

#include <string_view>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// Refuses text that is not one JSON value with optional comments, that repeats a key, or that is
/// too deep or too large to hold. The error's `field` is a line and column, or the repeated key.
MaybeError check_json_syntax(std::string_view text);

}  // namespace pitwall
