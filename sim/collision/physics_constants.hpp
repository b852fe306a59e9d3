#pragma once

#include <array>

#include "sim/math/pinned.hpp"

namespace pitwall {

/// The collision and solver rows of the pinned table.
inline constexpr auto physics_constants = std::to_array<PinnedConstant>({
    {"PHYSICS_FRAMES_PER_SECOND", frames_per_second, "Frames in a second"},
    {"PHYSICS_SUBSTEPS", 8, "Substeps in a frame"},
    {"PHYSICS_STRIDE_SUBSTEPS", 4, "The most substeps of a calm island on one set of contacts"},
    {"PHYSICS_STRIDE_TURN", 0.02, "rad: the most that a body turns in those"},
    {"PHYSICS_STRIDE_TRAVEL", 0.4, "The most wheelbases that a car covers in those"},
    {"PHYSICS_ITERATIONS", 1, "Sweeps over the contacts in each pass"},
    {"PHYSICS_GRAVITY", 9.81, "m/s2, along -Y"},
    {"PHYSICS_CONTACT_NORMAL_ORDER_POLICY", 1,
     "0 solves a manifold's points in world order; 1 favours no heading"},
    {"PHYSICS_CONTACT_MARGIN", 0.0005, "m: shapes nearer than this have a contact"},
    {"PHYSICS_CONTACT_HERTZ", 240, "The stiffness of a contact, as a frequency"},
    {"PHYSICS_CONTACT_DAMPING_RATIO", 5, "The damping of a contact"},
    {"PHYSICS_PUSH_OUT_SPEED", 0.3, "m/s: the fastest that an overlap is undone"},
    {"PHYSICS_SEAM_HEIGHT", 0.00005, "m: a step lower than this is a seam, and is not felt"},
    {"PHYSICS_SMOOTH_CREASE", 0.06,
     "rad: triangles that differ by less are one surface to a wheel"},
    {"PHYSICS_PROBE_TURN", 0.05, "rad: a body that turns more in a step is searched, not probed"},
    {"PHYSICS_PROBE_SLACK", 0.001, "m: a triangle this far past the margin may be under a wheel"},
    {"PHYSICS_PROBE_TILT", 0.4, "The sine of the steepest tilt at which a wheel is probed"},
    {"PHYSICS_PROBE_LEAN", 0.25, "How far a push leans back to the plane that a wheel starts on"},
    {"PHYSICS_TOUCH_RATE", 16,
     "A contact or limit holds at the end of a step if it would within 1 / this of another"},
    {"PHYSICS_ENERGY_KEPT", 0.98, "The least share of an island's energy that its guard leaves"},
    {"PHYSICS_ROLLING_RESISTANCE", 0.015, "Rolling torque over load times radius"},
    {"PHYSICS_IMPACT_SPEED", 0.1, "m/s: a faster approach is an impact, and may bounce"},
    {"PHYSICS_IMPACT_ITERATIONS", 12, "Sweeps in each pass of an impact, unless it settles sooner"},
    {"PHYSICS_CRUSH_ITERATIONS", 96,
     "The most sweeps that an impact among several bodies asks for"},
    {"PHYSICS_CAR_SETTLED_SPEED", 0.002, "m/s: a sweep that changes cars by less is the last"},
    {"PHYSICS_SWEEP_BUDGET", 768, "An island's sweeps times its manifolds, beyond 4 sweeps"},
    {"PHYSICS_SLICE_SPEED", 1, "m/s: a faster approach cuts the substep at the time of impact"},
    {"PHYSICS_SLICE_TURN", 0.2, "rad: the most that a shape near another turns in one slice"},
    {"PHYSICS_TUMBLING_RATE", 1, "rad/s: a body that turns faster on a contact tumbles"},
    {"PHYSICS_CAR_TUMBLING_RATE", 10, "rad/s: the same between cars, which turn together in bends"},
    {"PHYSICS_TUMBLING_CARE", 4, "How many times shorter the slices of a tumbling body are"},
    {"PHYSICS_JOINT_ITERATIONS", 4, "The fewest sweeps in each pass where joints meet contacts"},
    {"PHYSICS_MAX_SLICES", 64, "The most slices in a substep"},
});

consteval double physics_constant(std::string_view name) {
  return pinned_in(physics_constants, name);
}

}  // namespace pitwall
