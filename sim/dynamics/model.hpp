#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/collision/mass.hpp"
#include "sim/collision/probe.hpp"

namespace pitwall {

inline constexpr int none = -1;
inline constexpr std::size_t max_wheels = 17;  ///< Four tires, twelve rollers and a blade.
inline constexpr std::size_t max_weights = 8;

struct Collider {
  Convex convex;
  Frame frame;  ///< With its wheel, if any, at angle 0.
  Material material;
  int wheel = none;
  int part = none;  ///< For the model's owner; the solver does not read it.

  int twin = none;      ///< Its mirror image across x = 0.
  bool turns = false;   ///< False if it looks the same at every angle of its wheel.
  bool hidden = false;  ///< Wholly inside another collider of the same body, or a weight's.
  double offset = 0;    ///< From the model's origin to its centre.
  Bounds bounds;        ///< At every angle of its wheel.
  double slack = 0;     ///< Of a proxy: the overlap that it stops from growing, but does not undo.
};

/// A body on a hinge of the primary body.
struct Wheel {
  Vec3 anchor;
  Vec3 axis;
  MassProperties mass;   ///< At angle 0.
  bool strikes = false;  ///< Its corners are its purpose, so it keeps them wherever it can.

  double radius = 0;  ///< From the axis to its farthest point.
  int twin = none;

  /// A tire rolls the car nose first by turning about -X.
  [[nodiscard]] double forward_sense() const { return axis.x > 0 ? -1 : 1; }
};

/// A mass that slides a short way in the primary body, and touches nothing but its stops. The mass
/// matrix takes it where it was drawn.
struct Weight {
  MassProperties mass;
  Vec3 axis;
  double min = 0;
  double max = 0;
  double stop_stiffness = 0;  ///< 0 for rigid stops.
  double target = 0;          ///< Of its spring.
  double stiffness = 0;
  double damping = 0;
  double friction = 0;  ///< N

  /// The force on the primary body, and its torque, for a unit push along the axis.
  [[nodiscard]] std::array<Vec3, 2> push() const { return {axis, cross(mass.centre, axis)}; }
};

/// Where the air pushes. Each factor gives newtons from the square of the speed.
struct AirFoil {
  Vec3 centre;
  double drag = 0;
  double downforce = 0;
};

/// The colliders that a body meets the world with.
struct ColliderSet {
  struct Member {
    int collider = 0;
    bool follows_twin = false;
    Bounds bounds;  ///< The collider's, kept here so that a search reads little memory.
  };
  std::vector<Member> members;  ///< In the order in which they meet the static geometry.
  /// The same, largest first: a search that runs out of work then leaves out only small parts.
  std::vector<Member> by_size;
  std::vector<ProbeBlock> probes;  ///< A lane for each member; none without a round wheel.
  int weight = 0;
};

/// A primary body and its wheels, as one articulated system: six coordinates and an angle for each
/// wheel. A plain rigid body has no wheels.
struct Model {
  MassProperties primary;
  std::vector<Wheel> wheels;
  std::vector<Collider> colliders;
  double scale = 1;  ///< Of its design; the fields above are already scaled.
  double linear_damping = 0;
  double angular_damping = 0;
  std::vector<Weight> weights;
  std::vector<AirFoil> foils;

  Vec3 origin;  ///< The centre of mass with all wheels at angle 0, in the frame of the design.
  double mass = 0;
  bool balanced = true;  ///< No wheel's angle changes the mass matrix.
  Bounds bounds;
  double reach = 0;

  std::size_t drawn = 0;  ///< How many of `colliders` are its design's. Its proxies follow them.
  ColliderSet detailed;   ///< Those of its design that are not hidden.
  /// Those of a coarse body: a wheel that is not one round shape is the cylinder that it sweeps,
  /// and an intricate primary body is its bounding box.
  ColliderSet coarse;

  [[nodiscard]] std::span<const Collider> drawn_colliders() const {
    return {colliders.data(), drawn};
  }
};

/// Takes a model with the first group of fields of each struct set, in the frame of its design.
/// Moves it to its centre of mass, and works out the others.
Model complete_model(Model model);

/// The motion of a wheel's parts when it stands at `angle`.
Frame wheel_turn(const Wheel& wheel, double angle);

}  // namespace pitwall
