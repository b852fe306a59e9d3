#pragma once

#include <vector>

#include "pitwall/sim/world_spec.hpp"

namespace pitwall::cli {

using Outline = std::vector<Vec3>;

/// The faces of its colliders, with the body at `pose`. A round shape counts as the box round it.
std::vector<Outline> faces_of(const BodySpec& body, const Pose& pose);

}  // namespace pitwall::cli
