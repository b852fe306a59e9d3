#pragma once

#include "sim/dynamics/model.hpp"

namespace pitwall {

/// Adds the model's proxies, and fills both of its sets. Its colliders must have their bounds.
void make_collider_sets(Model& model);

}  // namespace pitwall
