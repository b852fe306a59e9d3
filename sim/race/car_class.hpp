#pragma once

#include "pitwall/sim/rules.hpp"

namespace pitwall {

/// Names the first of the car's figures that the class does not allow. `who` goes before "allows".
MaybeError check_class_figures(const CarSpec& car, const CarMeasures& measures,
                               const CarClass& limits, const std::string& who);

/// Refuses a part that is not on the class's list.
MaybeError check_class_parts(const CarSpec& car, const CarClass& limits, const std::string& who);

}  // namespace pitwall
