#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pitwall/sim/shape.hpp"

namespace pitwall {

enum class PartType { chassis, body, tire, motor, battery, roller, chip, weapon };

/// A skill is a press, or a hold that lasts until it is released: see `is_hold`.
enum class Skill : std::uint8_t {
  boost,
  brake,
  jump,
  slam,
  swerve_left,
  swerve_right,
  stabilize,
  weapon
};
/// In the order of `Skill`.
inline constexpr std::array<std::string_view, 8> skill_names{
    "boost", "brake", "jump", "slam", "swerve_left", "swerve_right", "stabilize", "weapon"};
constexpr bool is_hold(Skill skill) { return skill >= Skill::swerve_left; }

/// A bit for each skill.
using SkillSet = std::uint8_t;
inline constexpr SkillSet all_skills = 0xff;
constexpr SkillSet skill_bit(Skill skill) { return 1U << static_cast<unsigned>(skill); }

/// The part is a body that turns right-handed about its `chassis_mount`'s +X.
struct Blade {
  double torque_nm = 0.004;
  double top_spin_rad_s = 250;
};

/// The part is a body that slides out along its `chassis_mount`'s -Z.
struct Ram {
  double stroke = 0.04;
  double force_n = 8;
  double speed_mps = 4;
};

/// The part shoots balls from its centre of mass, along its `chassis_mount`'s -Z.
struct Launcher {
  double dart_mass = 0.002;
  double dart_radius = 0.003;
  double muzzle_speed_mps = 20;
};

using Weapon = std::variant<std::monostate, Blade, Ram, Launcher>;

struct PartSpec {
  std::string name;
  PartType type = PartType::body;
  Material material;
  std::vector<Shape> shapes;
  std::optional<double> mass;  ///< Density times volume if left out.
  /// The part stands at `chassis_mount * inverse(part_mount)`. A tire or roller must have one: it
  /// hinges at this position, about this pose's +X.
  std::optional<Pose> chassis_mount;
  Pose part_mount;
  double drive_impulse_ns = 0;       ///< Motor: the most forward momentum in one frame.
  double surface_top_speed_mps = 0;  ///< Motor: the tire surface speed at which drive stops.
  double toughness_j = 20;           ///< The damage that breaks it.
  std::uint32_t charge = 1000;       ///< Battery: what skills may spend in a round.
  SkillSet skills = all_skills;      ///< Chip.
  Weapon weapon;                     ///< Weapon: with none, it has only mass and shape.
  std::vector<Shape> look;           ///< Drawn in place of `shapes`. It never collides.
};

struct CarSpec {
  std::string name;
  std::vector<PartSpec> parts;
};

/// What a car's parts add up to, in the car's frame.
struct CarMeasures {
  double mass = 0;
  Vec3 centre_of_mass;
  Vec3 lower;  ///< The corners of the box round all its shapes, with its wheels at any angle.
  Vec3 upper;
};

/// Refuses a car that cannot be simulated.
Result<CarMeasures> measure_car(const CarSpec& car);

/// Legal designs that race badly: wheels that are not round, parts that drag, colliders hidden
/// inside rollers. Empty for a car that `measure_car` refuses.
std::vector<Error> car_warnings(const CarSpec& car);

}  // namespace pitwall
