#pragma once

#include "pitwall/sim/car.hpp"

namespace pitwall {

/// `check_looks`; that no look is much larger than the car; and that no PNG unpacks to more than
/// its pixels need, since some decoders unpack it all before they look at its size.
MaybeError check_player_art(const CarSpec& car);

}  // namespace pitwall
