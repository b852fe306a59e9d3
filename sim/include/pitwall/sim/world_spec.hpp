#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pitwall/sim/car.hpp"
#include "pitwall/sim/constants.hpp"
#include "pitwall/sim/path.hpp"
#include "pitwall/sim/rules.hpp"
#include "pitwall/sim/zone.hpp"

namespace pitwall {

/// Fixed for a world's life.
struct WorldConfig {
  /// What matches use.
  WorldConfig();

  std::uint32_t physics_version;
  Vec3 gravity;
  int substeps;
  int iterations;
  int contact_normal_order_policy;
};

struct BodySpec {
  std::string name;
  Pose pose;
  std::vector<Shape> shapes;
  Material material;
  bool fixed = false;
  std::optional<double> mass;  ///< Density times volume if left out.
  Vec3 velocity;               ///< Of the centre of mass.
  Vec3 spin;                   ///< rad/s, world axes.
  double linear_damping = 0;   ///< 1/s
  double angular_damping = 0;  ///< 1/s
  /// Makes it a timed body, which has no use for the five fields above.
  std::optional<BodyPath> path;
  /// Drawn in place of `shapes`. It never collides, and a fixed body may have nothing else.
  std::vector<Shape> look;
  std::shared_ptr<const Art> art;  ///< The rest of its look. May be null.
};

struct JointSpec {
  std::string name;
  /// `world`, a body's name, or `CAR/CHASSIS` for a car's primary body.
  std::string a;
  std::string b;
  Pose frame_a;
  Pose frame_b;
  bool collide = false;
  std::array<AxisSpec, 6> axes;
};

struct CarPlacement {
  std::string name;
  CarSpec car;
  Pose pose;
  Vec3 velocity;  ///< Of all its bodies, with the tires rolling to match.
  bool motor = true;
  std::vector<std::string> broken;  ///< Part names.
};

/// Bodies, parts and joints are solved in the order of their names, and cars in the order given.
struct WorldSpec {
  WorldConfig config;
  std::optional<Material> ground;  ///< An endless plane at y = 0, named `ground`.
  std::vector<CarPlacement> cars;
  std::vector<BodySpec> bodies;
  std::vector<JointSpec> joints;
  /// A race or a lab sets these two from its rules.
  SkillRules skills;       ///< The world reads the strengths of brake, swerve and stabilize.
  bool cars_touch = true;  ///< If false, a car and its weapon pass through every other's.
  std::vector<Zone> zones;
};

}  // namespace pitwall
