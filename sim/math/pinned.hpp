#pragma once

#include <span>

#include "pitwall/sim/constants.hpp"

namespace pitwall {

/// Never defined: reaching it makes a misspelt name a compile error.
void no_such_pinned_constant();

/// Code reads a pinned number only through this, so it cannot use one that the table lacks.
consteval double pinned_in(std::span<const PinnedConstant> rows, std::string_view name) {
  for (const PinnedConstant& row : rows) {
    if (row.name == name) return row.value;
  }
  no_such_pinned_constant();
  return 0;
}

}  // namespace pitwall
