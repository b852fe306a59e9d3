#pragma once

#include <span>
#include <string_view>

#include "pitwall/sim/result.hpp"
#include "server/base/files.hpp"

namespace pitwall {

/// What bounds the memory that a JSON text takes once it is parsed. The defaults suit what comes
/// over the network.
struct JsonLimits {
  /// Those inside a list of triples apart.
  std::size_t values = 2'000'000;
  /// From the end of one string or number to the end of the next.
  std::size_t token_bytes = std::size_t{4} << 20;
  /// A list under one of these keys must hold only lists of three numbers. It is kept packed.
  std::span<const std::string_view> triple_keys;
};

/// For a user's own files. No release may lower these, or a stored file would stop opening.
constexpr JsonLimits file_limits(std::span<const std::string_view> triple_keys = {}) {
  return {.values = 10'000'000, .token_bytes = max_file_bytes, .triple_keys = triple_keys};
}

/// Refuses text that is not one JSON value with optional comments, that repeats a key, or that is
/// too deep or too large to hold, and builds nothing meanwhile. The error's `field` is a line and
/// column, or a path.
MaybeError check_json_syntax(std::string_view text, const JsonLimits& limits = {});

}  // namespace pitwall
