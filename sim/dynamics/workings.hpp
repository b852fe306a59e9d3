// What moves inside a car: its drivetrain and its weights. They are solved on the contact solver's
// velocities, after the warm start and after each iteration, so that each feels the other's load.
// All of a car's links, and all its weights, start from the same velocities, which favours no side.
#pragma once

#include "sim/dynamics/mechanism.hpp"
#include "sim/dynamics/solver_bodies.hpp"

namespace pitwall {

/// Before each half of a substep.
void begin_workings(Articulation& car);

/// Finds the impulses of this half anew.
void solve_workings(int car, Mechanism::Half half, SolverBodies& bodies);

/// The work of one of those solves.
int workings_work(const Articulation& car);

}  // namespace pitwall
