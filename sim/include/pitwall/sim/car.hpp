#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pitwall/sim/axis.hpp"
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

/// A brushed motor as its datasheet gives it, at 20 deg C, and the gears from it to the axles.
struct ElectricMotor {
  double volts = 3;  ///< At which the next four were measured.
  double free_rpm = 12300;
  double free_current_a = 0.15;
  double stall_torque_nm = 0.00353;
  double stall_current_a = 2.1;
  double gear_ratio = 3.5;  ///< Turns of the motor for one of the axles.
  double gear_efficiency = 0.9;
  double rotor_inertia = 8e-8;  ///< kg m2
  double heat_capacity_j_k = 7;
  double cooling_w_k = 0.05;
};

/// A battery's cells, all together. The voltage falls evenly as the charge is drawn.
struct Cells {
  double full_volts = 2.8;
  double empty_volts = 2.2;
  double capacity_mah = 950;
  double resistance_ohm = 0.08;
};

/// How a tire is joined to an electric motor's shaft.
enum class TireDrive : std::uint8_t { solid, one_way, free };

/// Areas in m2, each times its coefficient. The air pushes at the part's centre of mass.
struct Aero {
  double drag_area = 0;
  double downforce_area = 0;
};

/// Holds a part to the chassis by six axes, which are those of its `chassis_mount`.
struct PartJoint {
  std::array<AxisSpec, 6> axes;
  /// If false it is a weight on a pin, as a mass damper is: it slides on one axis, meets nothing
  /// but its stops, and costs next to no work.
  bool touches = true;
};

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

  std::optional<ElectricMotor> electric;  ///< Motor: in place of the impulse and the top speed.
  std::optional<Cells> cells;             ///< Battery: those of a car's batteries are in series.
  std::optional<TireDrive> drive;         ///< Tire: solid if left out.
  std::optional<Aero> aero;
  std::optional<PartJoint> joint;
  std::optional<std::string> on;   ///< The jointed part that carries it, in place of the chassis.
  std::shared_ptr<const Art> art;  ///< The rest of its look. May be null.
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

/// What a car's motor can do, in the simple motor's terms. An electric one gives that impulse at a
/// stall and that speed with no load, both on full cells.
struct MotorRating {
  double drive_impulse_ns = 0;
  double surface_top_speed_mps = 0;
};

/// Zero for a car that has no motor, or that `measure_car` refuses.
MotorRating rate_motor(const CarSpec& car);

/// The rotation of a `chassis_mount` for a roller that stands upright and leans forward by
/// `thrust`, in radians, so that a wall rolls it downwards.
Quat roller_rotation(double thrust);

/// Legal designs that race badly: wheels that are not round, parts that drag, colliders hidden
/// inside rollers. Empty for a car that `measure_car` refuses.
std::vector<Error> car_warnings(const CarSpec& car);

}  // namespace pitwall
