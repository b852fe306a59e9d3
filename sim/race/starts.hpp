#pragma once

#include "sim/race/course.hpp"

namespace pitwall {

/// Fits the course's starts to the world: each car of each round stands on the road, clear of every
/// body. A car that does not fit its slot is moved. Refuses a grid with no room, and a place of the
/// designer's at which no car could stand.
MaybeError fit_grid(Course& course, const World& world);

}  // namespace pitwall
