#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "pitwall/sim/result.hpp"

namespace pitwall {

/// Refuses more cuts than all the zones of a world may have together.
inline MaybeError check_zone_cut_count(std::size_t cuts) {
  constexpr std::size_t most = 4096;
  if (cuts <= most) return std::nullopt;
  return Error{"zones",
               "follow too many bends: they need more than " + std::to_string(most) + " cuts"};
}

}  // namespace pitwall
