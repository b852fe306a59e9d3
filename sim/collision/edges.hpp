#pragma once

#include <optional>

#include "sim/collision/separation.hpp"

namespace pitwall {

/// The separation of boxes and cylinders where a straight edge or side of one is nearest to the
/// other, without a search. Empty if none is, or if its gap is under `least`.
std::optional<Separation> parted_by_edge(const Solid& a, const Solid& b, double least);

}  // namespace pitwall
