// The space that is searched: a car and a dead end, each drawn from a few dozen numbers.
#pragma once

#include <random>
#include <span>
#include <string>
#include <string_view>

namespace pitwall::worst_case {

/// The values of a gene that chooses a shape or a weapon.
namespace form {
inline constexpr double cylinder = 0, box = 1, hull = 2, sphere = 3, capsule = 4;
}
namespace weapon {
inline constexpr double none = 0, blade = 1, ram = 2, launcher = 3;
}

/// Every gene is a double, so that one rule mutates them all. A share runs from 0 to 1.
struct CarDesign {
  double length = 0.24;
  double width = 0.12;
  double mass = 0.2;
  double friction = 1.5;
  double restitution = 0.5;
  double top_speed = 12;
  double drive = 0.25;
  double hull_corners = 20;

  double body_form = form::box;
  double body_shapes = 1;  ///< At most: it gets those that the other parts leave.
  double body_bulk = 0.9;  ///< Each shape's share of the body's size. Large ones overlap.
  double clearance = 0.004;

  double tire_form = form::cylinder;
  double tire_shapes = 1;
  double tire_radius = 0.02;
  double tire_width = 0.1;  ///< A share of the car's.
  double wheelbase = 0.8;   ///< From tires that touch, at 0, to the longest that fits.
  double lopsided = 0;      ///< The share of the radius by which a wheel's shapes are off its axis.
  double wheel_mass = 0.005;

  double rollers = 6;
  double roller_form = form::cylinder;
  double roller_shapes = 1;
  double roller_radius = 0.015;

  double weapon = weapon::none;
  double weapon_form = form::box;
  double weapon_shapes = 1;
  double weapon_size = 0.02;
  double weapon_mass = 0.02;
};

/// A straight that ends at a barrier, with all else in the last stretch before it.
struct TrackDesign {
  double width = 0.45;
  double stretch = 0.6;  ///< m
  double funnel = 0;     ///< The share of the width that is gone at the barrier.
  double roof = 0.3;     ///< Its height at the barrier.
  double hull_corners = 32;

  double triangles = 0;  ///< In a mesh over the road.
  double slivers = 1;    ///< How many times longer than wide they are.
  double roughness = 0.002;

  double studs = 0;  ///< Fixed shapes in the road.
  double stud_form = form::box;
  double stud_size = 0.02;
  double stud_height = 0.003;

  double loose_bodies = 0;
  double loose_form = form::box;
  double loose_shapes = 1;
  double loose_size = 0.04;
  double loose_mass = 0.01;
  double mass_ratio = 1;  ///< Of every second body to the others.
  double loose_spin = 0;

  double mechanism_joints = 0;  ///< The loose bodies are joined in groups with this many.
  double branches = 1;          ///< How many bodies hang from each. With 1 it is a chain.
  double bridge = 0;        ///< Whether the last is joined to the world too, which closes a loop.
  double limited_axes = 0;  ///< Of each joint. They have a motor too.
  double motor_speed = 0;
};

struct Design {
  CarDesign car;
  TrackDesign track;
  double entry_speed = 0.5;  ///< A share of the car's top speed.
  double jumps = 0;          ///< Whether the cars jump and slam.
  double scatter = 1;        ///< Seeds every place and angle that the genes leave open.
};

/// The standard fixes this engine's numbers, but not those of its distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}
  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  std::size_t below(std::size_t count) { return engine_() % count; }

 private:
  std::mt19937_64 engine_;
};

struct Family {
  std::string_view name;
  Design design;
};

/// Designs that each press on one part of the step. The climbs start from them.
std::span<const Family> families();

/// Each changes a few genes, but adds no kind of obstacle. The result may be past a race limit.
CarDesign mutated(CarDesign car, Random& random);
Design mutated(Design design, Random& random);

std::string car_json(const Design& design);
std::string track_json(const Design& design);
/// Eight cars that drive into the dead end, from `NAME.car.json` and `NAME.track.json`.
std::string scene_json(const Design& design, std::string_view name);

/// The design's, or the fastest that a race allows for its wheels.
double top_speed(const CarDesign& car);

}  // namespace pitwall::worst_case
