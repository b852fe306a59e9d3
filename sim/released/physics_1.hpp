#pragma once

#include "sim/engine.hpp"

namespace pitwall::physics_1 {

/// Physics 1 and 1001, as release 0.1.0 ran them.
extern const Engine engine;

/// What its constants amount to.
Rules rules();

}  // namespace pitwall::physics_1
