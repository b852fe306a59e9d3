#include <algorithm>
#include <array>
#include <cmath>

#include "sim/race/race_constants.hpp"
#include "tests/worst_case/search/design.hpp"

namespace pitwall::worst_case {
namespace {

template <class Owner>
struct Gene {
  double Owner::* value;
  double least;
  double most;
  bool whole = false;
};

constexpr auto car_genes = std::to_array<Gene<CarDesign>>({
    {&CarDesign::length, 0.02, 0.245},
    {&CarDesign::width, 1.01 * race_constant("CAR_MIN_TIRE_SPAN"), 0.128},
    {&CarDesign::mass, 0.051, 0.499},
    {&CarDesign::friction, 0, 1.5},
    {&CarDesign::restitution, 0, 1},
    {&CarDesign::top_speed, 1, 12},
    {&CarDesign::drive, 0.005, 0.25},
    {&CarDesign::hull_corners, 8, 256, true},
    {&CarDesign::body_form, 0, 4, true},
    {&CarDesign::body_shapes, 1, 48, true},
    {&CarDesign::body_bulk, 0.1, 0.95},
    {&CarDesign::clearance, 0, 0.01},
    {&CarDesign::tire_form, 0, 4, true},
    {&CarDesign::tire_shapes, 1, 10, true},
    {&CarDesign::tire_radius, 0.002, 0.049},
    {&CarDesign::tire_width, 0.01, 0.5},
    {&CarDesign::wheelbase, 0, 1},
    {&CarDesign::lopsided, 0, 0.6},
    {&CarDesign::wheel_mass, race_constant("CAR_MIN_MOVING_MASS"), 0.04},
    {&CarDesign::rollers, 0, 6, true},
    {&CarDesign::roller_form, 0, 4, true},
    {&CarDesign::roller_shapes, 1, 6, true},
    {&CarDesign::roller_radius, 0.002, 0.032},
    {&CarDesign::weapon, 0, 3, true},
    {&CarDesign::weapon_form, 0, 4, true},
    {&CarDesign::weapon_shapes, 1, 32, true},
    {&CarDesign::weapon_size, 0.002, 0.049},
    {&CarDesign::weapon_mass, race_constant("CAR_MIN_MOVING_MASS"), 0.3},
});

constexpr auto dead_end_genes = std::to_array<Gene<TrackDesign>>({
    {&TrackDesign::width, 0.14, 1.2},
    {&TrackDesign::stretch, 0.1, 1.5},
    {&TrackDesign::funnel, 0, 1},
    {&TrackDesign::roof, 0, 0.3},
});

constexpr auto mesh_genes = std::to_array<Gene<TrackDesign>>({
    {&TrackDesign::triangles, 2, 10'000, true},
    {&TrackDesign::slivers, 1, 200},
    {&TrackDesign::roughness, 0, 0.02},
});

constexpr auto stud_genes = std::to_array<Gene<TrackDesign>>({
    {&TrackDesign::studs, 1, 400, true},
    {&TrackDesign::stud_form, 0, 4, true},
    {&TrackDesign::stud_size, 0.003, 0.3},
    {&TrackDesign::stud_height, 0, 0.02},
    {&TrackDesign::hull_corners, 8, 256, true},
});

constexpr auto loose_genes = std::to_array<Gene<TrackDesign>>({
    {&TrackDesign::loose_bodies, 1, race_constant("TRACK_MAX_LOOSE_BODIES"), true},
    {&TrackDesign::loose_form, 0, 4, true},
    {&TrackDesign::loose_shapes, 1, 32, true},
    {&TrackDesign::loose_size, 0.004, 0.4},
    {&TrackDesign::loose_mass, 0.0001, 1},
    {&TrackDesign::mass_ratio, 1, 1000},
    {&TrackDesign::loose_spin, 0, race_constant("TRACK_MAX_SPIN_RAD_S")},
    {&TrackDesign::hull_corners, 8, 256, true},
});

constexpr auto mechanism_genes = std::to_array<Gene<TrackDesign>>({
    {&TrackDesign::mechanism_joints, 1, race_constant("TRACK_MAX_MECHANISM_JOINTS"), true},
    {&TrackDesign::branches, 1, 11, true},
    {&TrackDesign::bridge, 0, 1, true},
    {&TrackDesign::limited_axes, 0, 6, true},
    {&TrackDesign::motor_speed, 0, race_constant("TRACK_MAX_SPIN_RAD_S")},
});

constexpr auto driving_genes = std::to_array<Gene<Design>>({
    {&Design::entry_speed, 0.1, 1},
    {&Design::jumps, 0, 1, true},
    {&Design::scatter, 1, 1000, true},
});

/// A step nearby, a leap anywhere, or a leap to an end of the range, where the worst often lies.
template <class Owner, std::size_t count>
void mutate_one(Owner& owner, const std::array<Gene<Owner>, count>& genes, Random& random) {
  const Gene<Owner>& gene = genes[random.below(count)];
  double& value = owner.*gene.value;
  const std::size_t move = random.below(6);
  if (move < 3 && value != 0) {
    value *= random.between(0.5, 1.7);
  } else if (move < 5) {
    value = random.between(gene.least, gene.most);
  } else {
    value = random.below(2) == 0 ? gene.least : gene.most;
  }
  value = std::clamp(gene.whole ? std::round(value) : value, gene.least, gene.most);
}

}  // namespace

CarDesign mutated(CarDesign car, Random& random) {
  for (std::size_t left = 1 + random.below(3); left > 0; --left) mutate_one(car, car_genes, random);
  return car;
}

Design mutated(Design design, Random& random) {
  TrackDesign& track = design.track;
  const auto maybe = [&](bool present, auto& owner, const auto& genes) {
    if (present && random.below(2) == 0) mutate_one(owner, genes, random);
  };
  if (random.below(3) != 0) design.car = mutated(design.car, random);
  maybe(true, track, dead_end_genes);
  maybe(track.triangles > 0, track, mesh_genes);
  maybe(track.studs > 0, track, stud_genes);
  maybe(track.loose_bodies > 0, track, loose_genes);
  maybe(track.mechanism_joints > 0, track, mechanism_genes);
  maybe(true, design, driving_genes);
  return design;
}

}  // namespace pitwall::worst_case
