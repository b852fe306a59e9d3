#pragma once

#include <array>

#include "sim/math/pinned.hpp"

namespace pitwall {

/// The rows of the pinned table that say where a car is, and the limits that bound a race's work.
inline constexpr auto race_constants = std::to_array<PinnedConstant>({
    {"ROAD_FACET_TURN_DEG", 0.5, "How far one facet of a road or wall may turn from the next"},
    {"ROAD_FACET_SAG", 0.00003, "m: facets that stay this near the true curve may turn further"},
    {"ROAD_TIGHT_TURN_DEG", 2, "How far they may then turn"},
    {"ROAD_FACET_LENGTH", 2, "m, the longest facet"},
    {"ROAD_MAX_STRIPS", 32, "The most strips across a road that twists"},
    {"ROAD_SAMPLES_PER_SPAN", 32, "Samples that measure the turn between two route points"},
    {"ROAD_HEADROOM", 0.07, "m that a bridge must leave above another road, or draw a warning"},

    {"CHECKPOINT_SPACING", 2, "m of road after which the next section is a checkpoint"},
    {"CHECKPOINT_TURN_DEG", 20, "Turn after which the next section is a checkpoint"},
    {"CHECKPOINT_MARGIN", 0.125, "Road widths that a checkpoint reaches past each edge, and below"},
    {"CHECKPOINT_HEIGHT", 3, "m that a checkpoint reaches above a road that faces the sky"},

    {"GRID_SOLO_SPREAD", 0.8, "The share of the free width in which the seed puts a lone car"},
    {"GRID_SOLO_SKEW_DEG", 2, "The most by which the seed turns a lone car"},
    {"GRID_SETBACK", 0.2, "m past the line of the last slot, and past a checkpoint of a respawn"},
    {"GRID_CLEARANCE", 0.0005, "m between the road and a car that is put on it"},
    {"GRID_STRAIGHT_DEG", 2, "The turn or twist that ends the straight over which a grid spreads"},
    {"GRID_RUN_OFF", 2, "m of that straight that a spread grid leaves ahead of its front slot"},
    {"GRID_MAX_SHARE", 0.15, "The share of a lap that a grid may spread over"},

    {"SLIPSTREAM_LEAST_SPEED", 2, "m/s below which a car neither makes nor feels a slipstream"},

    {"RACE_MAX_SEATS", 8, "The most cars in a race"},
    {"RACE_MAX_LAPS", 99, "The most laps in a race"},
    {"RACE_MAX_ROUNDS", 5, "The most rounds in a race"},
    {"RACE_MAX_ROUND_S", 86400, "The longest time limit"},
    {"RACE_PARKING_SPACING", 0.4, "m between cars that wait off the course"},
    {"RACE_TIMING_STEPS_PER_S", 1000, "Finish times are rounded to this; equal times tie"},
    {"RACE_PARKING_DEPTH", 10, "m below the route's lowest point where cars off the course wait"},

    {"RESPAWN_FALL_DEPTH", 1, "A car has fallen at one road width below it, or at this many m"},
    {"RESPAWN_STUCK_FRAMES", 180, "Frames without headway after which a car is stuck"},
    {"RESPAWN_STUCK_HEADWAY", 0.1, "m along the route that count as headway"},
    {"RESPAWN_UPTURNED_FRAMES", 60, "Frames on its side or roof after which a car respawns"},
    {"RESPAWN_UPTURNED_COSINE", 0.25,
     "Cosine of the tilt from the road at which a car is upturned"},
    {"RESPAWN_WRONG_WAY", 1, "m that a car may go backwards while it is upright"},
    {"RESPAWN_DRIVING_SPEED", 1, "m/s on its tires at which a car is not upturned, at any tilt"},
    {"RESPAWN_RUN_UP", 2, "m of road that make a run-up"},
    {"RESPAWN_MAX_RUN_UPS", 3, "The most of those that a car goes back after failing again"},
    {"RESPAWN_MAX_SKIP", 3, "m that a car may be moved on, to lift it over a gap"},
    {"RESPAWN_MAX_TILT_DEG", 25, "The steepest road on which a car is put, if there is a choice"},
    {"RESPAWN_WAIT_FRAMES", 120, "How long a car waits for a designer's place to come free"},
    {"RESPAWN_SEARCH_WORK", 8192,
     "Triangles, or their like, that one car's search reads in a frame"},
    {"RESPAWN_GAP", 0.02, "m kept between a respawn and anything that can move"},
    {"RESPAWN_LOOK_AHEAD_S", 0.5, "A respawn keeps clear of where such things are about to be"},

    {"CAR_MIN_MASS", 0.05, "kg"},
    {"CAR_MAX_MASS", 0.5, "kg"},
    {"CAR_MIN_MOVING_MASS", 0.00005, "kg, of a tire, a roller, a blade or a ram"},
    {"CAR_MAX_LENGTH", 0.25, "m"},
    {"CAR_MAX_WIDTH", 0.13, "m"},
    {"CAR_MIN_TIRE_SPAN", 0.05, "m across the tires, from outside to outside"},
    {"CAR_MAX_HEIGHT", 0.1, "m"},
    {"CAR_TIRES", 4, "Tires on a car"},
    {"CAR_MAX_ROLLERS", 12, "The most rollers"},
    {"CAR_MAX_WHEEL_OVERLAP", 0.002, "m that a tire or roller may be inside another"},
    {"CAR_MAX_LIMBS", 4, "The most jointed parts that touch things"},
    {"CAR_MAX_LIMB_CONSTRAINTS", 32, "The most locked axes, limits and drives that hold those"},
    {"CAR_MIN_JOINTED_MASS", 0.001, "kg, of a part with a joint"},
    {"CAR_MAX_JOINT_TRAVEL", 0.02, "m each way that such a part may slide"},
    {"CAR_MAX_JOINT_TURN_DEG", 45, "The same for turning"},
    {"CAR_MAX_STOP_GIVE", 10, "mm/N or rad/(N m), of a soft limit"},
    {"CAR_MAX_SPRING_ENERGY_J", 0.02, "What a part's spring may hold where the part is drawn"},
    {"CAR_MAX_AIR_AREA", 0.02, "m2 of drag, and of downforce, in all"},
    {"CAR_MAX_MOTORS", 1, "The most motors"},
    {"CAR_MAX_PARTS", 32, "The most parts"},
    {"CAR_MAX_PART_SHAPES", 32, "The most shapes in one part"},
    {"CAR_MAX_SHAPES", 48, "The most shapes in all"},
    {"CAR_MAX_HULL_VERTICES", 1024, "The most hull vertices in all"},
    {"CAR_MAX_DRIVE_IMPULSE_NS", 0.25, "The strongest motor"},
    {"CAR_MAX_TOP_SPEED_MPS", 12, "The fastest motor"},
    {"CAR_MAX_FREE_SPEED_MPS", 20, "The fastest electric motor, with no load"},
    {"CAR_BOOST_IMPULSE_MARGIN", 1.5, "How far past the strongest motor a boost may take a car"},
    {"CAR_BOOST_SPEED_MARGIN", 1.25, "The same for the fastest motor, and for the spin below"},
    {"CAR_MAX_FACETED_SPIN_RAD_S", 600, "Top speed over radius, for a wheel that is not round"},
    {"CAR_MAX_FRICTION", 1.5, "Of any part's material"},
    {"CAR_MAX_BLADE_TORQUE_NM", 0.02, "The strongest blade"},
    {"CAR_MAX_BLADE_SPIN_RAD_S", 280, "The fastest blade"},
    {"CAR_MAX_RAM_STROKE", 0.05, "m"},
    {"CAR_MAX_RAM_FORCE_N", 15, "The strongest ram"},
    {"CAR_MAX_RAM_SPEED_MPS", 6, "The fastest ram"},
    {"CAR_MAX_DART_MASS", 0.004, "kg"},
    {"CAR_MAX_DART_RADIUS", 0.006, "m"},
    {"CAR_MAX_DART_SPEED_MPS", 25, "The fastest dart"},

    {"TRACK_MAX_LOOSE_BODIES", 24, "The most bodies that are not fixed"},
    {"TRACK_MAX_LOOSE_SHAPES", 32, "The most shapes in all of those"},
    {"TRACK_MAX_LOOSE_HULL_VERTICES", 1024, "The most hull vertices in all of those"},
    {"TRACK_MAX_LOOSE_OVERLAP", 0.001, "m that two of them may start inside each other"},
    {"TRACK_MAX_JOINTS", 24, "The most joints"},
    {"TRACK_MAX_MECHANISM_JOINTS", 12, "The most joints that loose bodies link together"},
    {"TRACK_MAX_CONSTRAINTS", 144, "The most locked axes, limits and drives in all joints"},
    {"TRACK_MAX_BODY_CONSTRAINTS", 64, "The most of those that hold one loose body"},
    {"TRACK_MAX_SPEED_MPS", 25, "Of a loose body at the start, and of a joint's motor"},
    {"TRACK_MAX_SPIN_RAD_S", 100, "The same for turning"},
    {"TRACK_MAX_TIMED_SHAPES", 8, "The most shapes in a body that follows a path"},
    {"TRACK_MAX_TIMED_SPEED_MPS", 10, "Of the farthest corner of such a body"},
    {"TRACK_MAX_TIMED_SPIN_RAD_S", 20, "The same for its turning"},
    {"TRACK_MAX_GRAVITY", 30, "m/s2"},
    {"TRACK_MAX_FIXED_SHAPES", 4096, "The most fixed shapes, with a mesh as one"},
    {"TRACK_REGION", 0.24, "m, the side of a region, unless a loose body is larger"},
    {"TRACK_MAX_REGION_SHAPES", 64, "The most fixed shapes other than meshes in one region"},
    {"TRACK_MAX_REGION_TRIANGLES", 3072, "The most triangles in one region, with the road's"},
    {"TRACK_MAX_REGION_ZONE_CELLS", 64, "The most straight pieces of zones in one region"},
});

consteval double race_constant(std::string_view name) { return pinned_in(race_constants, name); }

consteval std::uint32_t race_count(std::string_view name) {
  return static_cast<std::uint32_t>(race_constant(name));
}

}  // namespace pitwall
