#pragma once

#include "pitwall/sim/car.hpp"

namespace pitwall {

/// `check_looks`; that no look is much larger than the car; that the car can be seen; and that no
/// PNG unpacks to more than its pixels need, since some decoders unpack it all first.
MaybeError check_player_art(const CarSpec& car);

}  // namespace pitwall
