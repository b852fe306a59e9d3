#pragma once

#include "client/c/listing.hpp"
#include "pitwall/c/race.h"
#include "pitwall/sim/shape.hpp"

namespace pitwall::abi {

/// Lists the shape's surface as triangles, in the frame that holds the shape.
void list_triangles(const Shape& shape, Listing<PitwallVertex>& vertices);

}  // namespace pitwall::abi
