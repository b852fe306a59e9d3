#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pitwall/sim/car.hpp"

// The game that is played on the physics. Each `cost` is in units of a battery's charge. Each
// `cooldown_frames` runs from one use to the next, and a skill is never ready while it still acts.
namespace pitwall {

inline constexpr std::uint32_t max_race_seats = 8;
inline constexpr std::uint32_t max_rank_points = 10'000;

struct BoostRules {
  bool enabled = true;
  std::uint32_t cost = 120;
  std::uint32_t frames = 60;
  std::uint32_t cooldown_frames = 300;
  double impulse_factor = 1.5;
  double top_speed_factor = 1.25;
};

/// A motor's heat runs from 0 to 1. At 1 it overheats: a boost or swerve ends, and the tires brake.
struct HeatRules {
  bool enabled = false;
  double per_boost = 0.4;     ///< Spread over the boost's frames.
  double per_swerve_s = 0.3;  ///< For each second of a swerve, which over-revs the motor.
  double per_joule = 0.3;     ///< Of the damage that a weapon does to the car.
  double shed_per_joule = 0;  ///< Of the damage that its own weapon does.
  double cooling_per_s = 0.08;
  std::uint32_t stall_frames = 30;  ///< How long the tires brake.
  double recovered = 0.6;           ///< The heat at which it may boost and swerve again.
};

struct BrakeRules {
  bool enabled = true;
  std::uint32_t cost = 10;
  std::uint32_t frames = 20;
  std::uint32_t cooldown_frames = 0;
  double force = 0.5;  ///< At the rims of all tires, in car weights.
};

/// A skill that adds to the car's velocity at once.
struct KickRules {
  bool enabled = true;
  std::uint32_t cost = 0;
  std::uint32_t cooldown_frames = 60;
  double speed_mps = 1;
};

struct SwerveRules {
  bool enabled = true;
  std::uint32_t cost = 1;       ///< For each frame.
  double force = 0.5;           ///< At the rim of each front tire, in car weights.
  double top_speed_factor = 2;  ///< For the outer front tire.
};

struct StabilizeRules {
  bool enabled = true;
  std::uint32_t cost = 1;  ///< For each frame.
  double rate = 10;        ///< rad/s that it asks for each radian of tilt.
  double torque_nm = 0.05;
};

struct BladeRules {
  bool enabled = true;
  std::uint32_t cost = 1;  ///< For each frame.
};

struct RamRules {
  bool enabled = true;
  std::uint32_t cost = 25;
  std::uint32_t frames = 5;  ///< How long it is pushed out.
  std::uint32_t cooldown_frames = 30;
};

struct LauncherRules {
  bool enabled = true;
  std::uint32_t cost = 50;
  std::uint32_t cooldown_frames = 15;
};

struct WeaponRules {
  bool enabled = true;
  BladeRules blade;
  RamRules ram;
  LauncherRules launcher;
};

struct SkillRules {
  bool enabled = true;
  BoostRules boost;
  HeatRules heat;
  BrakeRules brake;
  KickRules jump{.cost = 60, .speed_mps = 1.1};
  KickRules slam{.cost = 30};
  SwerveRules swerve;
  StabilizeRules stabilize;
  WeaponRules weapon;

  [[nodiscard]] bool has(Skill skill) const;
  [[nodiscard]] bool has(const Weapon& kind) const;
};

struct DamageRules {
  bool enabled = true;
  double free_j = 0.5;       ///< The energy of a knock that does no damage.
  double knock_factor = 1;   ///< Damage for each joule of a knock beyond that.
  double weapon_factor = 4;  ///< Damage for each joule of a weapon's blow.
  bool friendly_fire = true;
};

/// A car that runs close behind another may go faster. It does not add to a boost.
struct SlipstreamRules {
  bool enabled = false;
  double length = 1.2;  ///< m behind the middle of the car ahead.
  double width = 0.16;  ///< m, and as high.
  double top_speed_factor = 1.06;
};

/// A mishap that no respawn follows puts the car out of the round.
struct RespawnRules {
  bool enabled = true;
  double penalty_s = 2;
  std::optional<std::uint32_t> limit;  ///< For each car in each round.
};

struct GridRules {
  std::uint32_t countdown_frames = 180;
  double stagger = 0.4;  ///< m along the route from one slot to the next.
  std::uint32_t columns = 4;
  double spread = 0.6;  ///< The share of the road's free width that the columns span.
  bool reverse_each_round = true;
  /// The stagger grows up to this, as far as the straight after the line has room.
  std::optional<double> max_stagger;
  /// Each car finishes as far before the line as it started behind the front slot.
  bool same_distance = false;
};

/// Of a round, from its green light.
struct TimeLimitRules {
  double base_s = 30;
  double per_metre_s = 1;
  std::optional<double> after_first_finish_s;
};

/// What a car may bring, within the limits that the simulation itself sets.
struct CarClass {
  using Limit = std::optional<double>;

  bool enabled = false;
  Limit min_mass;
  Limit max_mass;
  Limit max_length;
  Limit max_width;
  Limit max_height;
  Limit min_clearance;
  Limit min_tire_diameter;
  Limit max_tire_diameter;
  Limit max_rollers;
  Limit max_drive_impulse_ns;
  Limit max_top_speed_mps;
  Limit max_friction;
  Limit max_toughness_j;
  Limit max_charge;
  Limit max_blade_torque_nm;
  Limit max_blade_spin_rad_s;
  Limit max_ram_stroke;
  Limit max_ram_force_n;
  Limit max_ram_speed_mps;
  Limit max_dart_mass;
  Limit max_dart_radius;
  Limit max_dart_speed_mps;
  Limit max_weapon_turn_deg;
  Limit min_rolling_resistance;  ///< Of a tire.
  Limit max_downforce_area;
  Limit max_limbs;
  Limit max_electric_power_w_kg;
  /// A simple motor's shares of these two may add up to 1, so speed costs acceleration.
  Limit budget_acceleration_mps2;
  Limit budget_top_speed_mps;
  bool electric_skills = true;  ///< Whether a car with an electric motor may have a chip.
  /// If any is of a part's type, the part must be one of these, but for its name, mounts and look.
  std::vector<PartSpec> parts;
};

struct Team {
  std::string name;
  std::vector<std::uint8_t> seats;
};

/// As made, these are the game of physics 1. The built-in rules `open` change a few of them.
struct Rules {
  std::string name = "basic";
  SkillRules skills;
  DamageRules damage;
  SlipstreamRules slipstream;
  RespawnRules respawn;
  GridRules grid;
  TimeLimitRules time_limit;
  bool cars_touch = true;
  /// For a finish at each rank. If empty, a point and one more for each car not ranked above.
  std::vector<std::uint32_t> points;
  bool end_when_decided = false;
  std::vector<Team> teams;
  CarClass car_class;

  /// An index into `teams`.
  [[nodiscard]] std::optional<std::uint8_t> team_of(std::uint8_t seat) const;
};

/// One number or switch of some `Rules`, which must outlive it.
struct RuleField {
  /// Whether the group of fields whose paths go on from this one is in force.
  struct Group {
    bool* enabled;
  };

  std::string_view path;  ///< As in a rules file: `skills.boost.frames`.
  std::variant<Group, bool*, std::uint32_t*, double*, std::optional<std::uint32_t>*,
               std::optional<double>*>
      target;
  double least = 0;
  double most = 1;

  /// A switch is 0 or 1. Empty for a limit that is not set.
  [[nodiscard]] std::optional<double> get() const;
  /// Refuses a value that is out of range, or of the wrong kind.
  [[nodiscard]] MaybeError set(std::optional<double> value) const;
};

/// All but the name and the lists, with each group before its members. Whatever reads, writes,
/// checks or compares rules goes by this list.
std::vector<RuleField> rule_fields(Rules& rules);

/// The value at a `RuleField::path`. Empty if there is none, or its group is not in force.
std::optional<double> find_rule(const Rules& rules, std::string_view path);

/// The rules of a physics version that pinned the game among its constants, and reads no others.
std::optional<Rules> fixed_rules(std::uint32_t physics_version);

/// Names the first field that is out of range.
MaybeError check_rules(const Rules& rules);

}  // namespace pitwall
