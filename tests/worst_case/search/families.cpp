#include <array>

#include "sim/race/race_constants.hpp"
#include "tests/worst_case/search/design.hpp"

namespace pitwall::worst_case {
namespace {

constexpr double most_loose = race_constant("TRACK_MAX_LOOSE_BODIES");
constexpr double most_joints = race_constant("TRACK_MAX_MECHANISM_JOINTS");

constexpr CarDesign many_hulls{.body_form = form::hull, .body_shapes = 48, .body_bulk = 0.6};
constexpr CarDesign faceted{.tire_form = form::box,
                            .tire_shapes = 5,
                            .lopsided = 0.15,
                            .wheel_mass = 0.0002,
                            .roller_form = form::hull,
                            .roller_shapes = 4};
/// Few enough shapes that it never collides as a proxy.
constexpr CarDesign overlapping{.width = 0.051,
                                .body_form = form::cylinder,
                                .body_shapes = 4,
                                .tire_radius = 0.03,
                                .tire_width = 0.5,
                                .wheelbase = 0.1};
constexpr CarDesign tiny{.length = 0.05,
                         .width = 0.051,
                         .mass = 0.06,
                         .tire_radius = 0.005,
                         .wheel_mass = 0.0002,
                         .weapon = weapon::launcher,
                         .weapon_size = 0.005};
constexpr CarDesign blades{.weapon = weapon::blade, .weapon_form = form::hull, .weapon_shapes = 24};
constexpr CarDesign rams{.weapon = weapon::ram, .weapon_shapes = 24, .weapon_mass = 0.001};
constexpr CarDesign darts{.body_shapes = 4, .weapon = weapon::launcher};

constexpr auto all = std::to_array<Family>({
    {"hulls", {many_hulls}},
    {"faceted", {faceted}},
    {"overlapping", {overlapping}},
    {"tiny", {tiny, {.funnel = 0.8}}},
    {"blades", {blades, {.funnel = 0.7}}},
    {"rams", {rams, {.roof = 0.02}}},
    {"darts", {darts, {.funnel = 0.7}}},
    {"mesh", {darts, {.triangles = 10'000}}},
    {"slivers", {darts, {.triangles = 4000, .slivers = 60}}},
    {"studs", {darts, {.studs = 150, .stud_form = form::cylinder}}},
    {"heap", {darts, {.loose_bodies = most_loose, .loose_form = form::cylinder}}},
    {"chains",
     {rams, {.loose_bodies = most_loose, .mass_ratio = 30, .mechanism_joints = most_joints}}},
    {"machines",
     {darts,
      {.loose_bodies = most_loose,
       .mechanism_joints = most_joints,
       .branches = 4,
       .limited_axes = 3,
       .motor_speed = 20}}},
    {"everything",
     {faceted,
      {.triangles = 10'000,
       .studs = 120,
       .loose_bodies = most_loose,
       .mechanism_joints = 4,
       .bridge = 1}}},
});

}  // namespace

std::span<const Family> families() { return all; }

}  // namespace pitwall::worst_case
