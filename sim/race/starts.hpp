#pragma once

#include "sim/race/course.hpp"

namespace pitwall {

/// Fits the course's starts to the world: each car of each round stands on the road, clear of every
/// body. A slot that the designer did not set moves a little if it must. Refuses a grid with no
/// room, and a respawn place of the designer's at which one of these cars could never stand.
MaybeError fit_grid(Course& course, const World& world);

}  // namespace pitwall
