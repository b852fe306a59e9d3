#pragma once

#include "pitwall/sim/car.hpp"

namespace pitwall {

/// The race limits on jointed parts and on wings, for a car that can be simulated.
MaybeError check_tuning_limits(const CarSpec& car);

}  // namespace pitwall
