#pragma once

#include <array>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "server/content/json_syntax.hpp"

namespace pitwall {

using NumberTriple = std::array<double, 3>;

/// The tree of a text that passes `check_json_syntax`. A list of triples becomes a binary value
/// that holds a `NumberTriple` for each, in a fifth of the memory that their own nodes would take.
Result<nlohmann::json> parse_json(std::string_view text, const JsonLimits& limits = {});

}  // namespace pitwall
