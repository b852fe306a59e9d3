// The name and range of each rule. A range keeps a frame's work within what the physics allows.
#include "sim/race/rule_fields.hpp"

#include <bit>
#include <limits>

#include "sim/math/bytes.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/hash.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

using Group = RuleField::Group;

constexpr double max_cost = 1'000'000;
constexpr double max_frames = 10 * 60 * frames_per_second;
constexpr double max_seconds = 3600;
/// A launcher that shot faster would need more darts, and kicks would add up to any speed.
constexpr double min_cooldown = 15;

std::vector<RuleField> skill_fields(SkillRules& skills) {
  auto& [enabled, boost, heat, brake, jump, slam, swerve, stabilize, weapon] = skills;
  return {
      {"skills", Group{&enabled}},
      {"skills.boost", Group{&boost.enabled}},
      {"skills.boost.cost", &boost.cost, 0, max_cost},
      {"skills.boost.frames", &boost.frames, 1, max_frames},
      {"skills.boost.cooldown_frames", &boost.cooldown_frames, 0, max_frames},
      {"skills.boost.impulse_factor", &boost.impulse_factor, 1, 10},
      {"skills.boost.top_speed_factor", &boost.top_speed_factor, 1, 4},
      {"skills.heat", Group{&heat.enabled}},
      {"skills.heat.per_boost", &heat.per_boost, 0, 10},
      {"skills.heat.per_swerve_s", &heat.per_swerve_s, 0, 10},
      {"skills.heat.per_joule", &heat.per_joule, 0, 100},
      {"skills.heat.shed_per_joule", &heat.shed_per_joule, 0, 100},
      {"skills.heat.cooling_per_s", &heat.cooling_per_s, 0, 10},
      {"skills.heat.stall_frames", &heat.stall_frames, 0, max_frames},
      {"skills.heat.recovered", &heat.recovered, 0, 0.99},
      {"skills.brake", Group{&brake.enabled}},
      {"skills.brake.cost", &brake.cost, 0, max_cost},
      {"skills.brake.frames", &brake.frames, 1, max_frames},
      {"skills.brake.cooldown_frames", &brake.cooldown_frames, 0, max_frames},
      {"skills.brake.force", &brake.force, 0, 2},
      {"skills.jump", Group{&jump.enabled}},
      {"skills.jump.cost", &jump.cost, 0, max_cost},
      {"skills.jump.cooldown_frames", &jump.cooldown_frames, min_cooldown, max_frames},
      {"skills.jump.speed_mps", &jump.speed_mps, 0, 3},
      {"skills.slam", Group{&slam.enabled}},
      {"skills.slam.cost", &slam.cost, 0, max_cost},
      {"skills.slam.cooldown_frames", &slam.cooldown_frames, min_cooldown, max_frames},
      {"skills.slam.speed_mps", &slam.speed_mps, 0, 3},
      {"skills.swerve", Group{&swerve.enabled}},
      {"skills.swerve.cost", &swerve.cost, 0, max_cost},
      {"skills.swerve.force", &swerve.force, 0, 2},
      {"skills.swerve.top_speed_factor", &swerve.top_speed_factor, 1, 2},
      {"skills.stabilize", Group{&stabilize.enabled}},
      {"skills.stabilize.cost", &stabilize.cost, 0, max_cost},
      {"skills.stabilize.rate", &stabilize.rate, 0, 30},
      {"skills.stabilize.torque_nm", &stabilize.torque_nm, 0, 0.2},
      {"skills.weapon", Group{&weapon.enabled}},
      {"skills.weapon.blade", Group{&weapon.blade.enabled}},
      {"skills.weapon.blade.cost", &weapon.blade.cost, 0, max_cost},
      {"skills.weapon.ram", Group{&weapon.ram.enabled}},
      {"skills.weapon.ram.cost", &weapon.ram.cost, 0, max_cost},
      {"skills.weapon.ram.frames", &weapon.ram.frames, 1, 10},
      {"skills.weapon.ram.cooldown_frames", &weapon.ram.cooldown_frames, min_cooldown, max_frames},
      {"skills.weapon.launcher", Group{&weapon.launcher.enabled}},
      {"skills.weapon.launcher.cost", &weapon.launcher.cost, 0, max_cost},
      {"skills.weapon.launcher.cooldown_frames", &weapon.launcher.cooldown_frames, min_cooldown,
       max_frames},
  };
}

/// All that a scene reads.
std::vector<RuleField> car_fields(Rules& rules) {
  std::vector<RuleField> fields = skill_fields(rules.skills);
  DamageRules& damage = rules.damage;
  fields.insert(fields.end(), {
                                  {"damage", Group{&damage.enabled}},
                                  {"damage.free_j", &damage.free_j, 0, 1000},
                                  {"damage.knock_factor", &damage.knock_factor, 0, 1000},
                                  {"damage.weapon_factor", &damage.weapon_factor, 0, 1000},
                                  {"damage.friendly_fire", &damage.friendly_fire},
                                  {"cars_touch", &rules.cars_touch},
                              });
  return fields;
}

std::vector<RuleField> contest_fields(Rules& rules) {
  GridRules& grid = rules.grid;
  TimeLimitRules& limit = rules.time_limit;
  return {
      {"slipstream", Group{&rules.slipstream.enabled}},
      {"slipstream.length", &rules.slipstream.length, 0, 10},
      {"slipstream.width", &rules.slipstream.width, 0, 1},
      {"slipstream.top_speed_factor", &rules.slipstream.top_speed_factor, 1,
       race_constant("CAR_BOOST_SPEED_MARGIN")},
      {"respawn", Group{&rules.respawn.enabled}},
      {"respawn.penalty_s", &rules.respawn.penalty_s, 0, max_seconds},
      {"respawn.limit", &rules.respawn.limit, 0, 1000},
      {"grid.countdown_frames", &grid.countdown_frames, 0, 60 * frames_per_second},
      {"grid.stagger", &grid.stagger, 0, 10},
      {"grid.columns", &grid.columns, 1, race_constant("RACE_MAX_SEATS")},
      {"grid.spread", &grid.spread, 0, 1},
      {"grid.reverse_each_round", &grid.reverse_each_round},
      {"grid.max_stagger", &grid.max_stagger, 0, 10},
      {"grid.same_distance", &grid.same_distance},
      {"time_limit.base_s", &limit.base_s, 1, max_seconds},
      {"time_limit.per_metre_s", &limit.per_metre_s, 0, 5},
      {"time_limit.after_first_finish_s", &limit.after_first_finish_s, 0, max_seconds},
      {"end_when_decided", &rules.end_when_decided},
  };
}

/// A class can only narrow the limits of the physics.
std::vector<RuleField> class_fields(CarClass& it) {
  constexpr double lightest = race_constant("CAR_MIN_MASS");
  constexpr double heaviest = race_constant("CAR_MAX_MASS");
  return {
      {"class", Group{&it.enabled}},
      {"class.min_mass", &it.min_mass, lightest, heaviest},
      {"class.max_mass", &it.max_mass, lightest, heaviest},
      {"class.max_length", &it.max_length, 0, race_constant("CAR_MAX_LENGTH")},
      {"class.max_width", &it.max_width, 0, race_constant("CAR_MAX_WIDTH")},
      {"class.max_height", &it.max_height, 0, race_constant("CAR_MAX_HEIGHT")},
      {"class.min_clearance", &it.min_clearance, 0, race_constant("CAR_MAX_HEIGHT")},
      {"class.min_tire_diameter", &it.min_tire_diameter, 0, race_constant("CAR_MAX_HEIGHT")},
      {"class.max_tire_diameter", &it.max_tire_diameter, 0, race_constant("CAR_MAX_HEIGHT")},
      {"class.max_rollers", &it.max_rollers, 0, race_constant("CAR_MAX_ROLLERS")},
      {"class.max_drive_impulse_ns", &it.max_drive_impulse_ns, 0,
       race_constant("CAR_MAX_DRIVE_IMPULSE_NS")},
      {"class.max_top_speed_mps", &it.max_top_speed_mps, 0, race_constant("CAR_MAX_TOP_SPEED_MPS")},
      {"class.max_friction", &it.max_friction, 0, race_constant("CAR_MAX_FRICTION")},
      {"class.max_toughness_j", &it.max_toughness_j, 0, 1e6},
      {"class.max_charge", &it.max_charge, 0, max_cost},
      {"class.max_blade_torque_nm", &it.max_blade_torque_nm, 0,
       race_constant("CAR_MAX_BLADE_TORQUE_NM")},
      {"class.max_blade_spin_rad_s", &it.max_blade_spin_rad_s, 0,
       race_constant("CAR_MAX_BLADE_SPIN_RAD_S")},
      {"class.max_ram_stroke", &it.max_ram_stroke, 0, race_constant("CAR_MAX_RAM_STROKE")},
      {"class.max_ram_force_n", &it.max_ram_force_n, 0, race_constant("CAR_MAX_RAM_FORCE_N")},
      {"class.max_ram_speed_mps", &it.max_ram_speed_mps, 0, race_constant("CAR_MAX_RAM_SPEED_MPS")},
      {"class.max_dart_mass", &it.max_dart_mass, 0, race_constant("CAR_MAX_DART_MASS")},
      {"class.max_dart_radius", &it.max_dart_radius, 0, race_constant("CAR_MAX_DART_RADIUS")},
      {"class.max_dart_speed_mps", &it.max_dart_speed_mps, 0,
       race_constant("CAR_MAX_DART_SPEED_MPS")},
      {"class.max_weapon_turn_deg", &it.max_weapon_turn_deg, 0, 180},
      {"class.min_rolling_resistance", &it.min_rolling_resistance, 0, 10},
      {"class.max_downforce_area", &it.max_downforce_area, 0, race_constant("CAR_MAX_AIR_AREA")},
      {"class.max_limbs", &it.max_limbs, 0, race_constant("CAR_MAX_LIMBS")},
      {"class.max_electric_power_w_kg", &it.max_electric_power_w_kg, 0, 10'000},
      {"class.budget_acceleration_mps2", &it.budget_acceleration_mps2, 1, 1000},
      {"class.budget_top_speed_mps", &it.budget_top_speed_mps, 1, 100},
      {"class.electric_skills", &it.electric_skills},
  };
}

template <class Value>
constexpr bool is_optional_rule = false;
template <class Value>
constexpr bool is_optional_rule<std::optional<Value>> = true;

bool& rule_value(Group group) { return *group.enabled; }
template <class Value>
Value& rule_value(Value* value) {
  return *value;
}

std::vector<ConfigField> as_config(const std::vector<RuleField>& fields) {
  std::vector<ConfigField> config;
  config.reserve(fields.size());
  for (const RuleField& field : fields) {
    const double value = field.get().value_or(std::numeric_limits<double>::infinity());
    config.push_back({"rules." + std::string(field.path), ConfigField::Kind::real,
                      std::bit_cast<std::uint64_t>(value)});
  }
  return config;
}

void write_sized(ByteWriter& write, const auto& list) {
  write(std::uint64_t{list.size()});
  for (const auto& item : list) write(item);
}

}  // namespace

std::optional<double> RuleField::get() const {
  return std::visit([](auto held) { return std::optional<double>(rule_value(held)); }, target);
}

MaybeError RuleField::set(std::optional<double> value) const {
  const auto assign = [&]<class Value>(Value& rule) -> MaybeError {
    if (!value && !is_optional_rule<Value>) return Error{std::string(path), "must have a value"};
    if (!value) {
      rule = Value{};
      return std::nullopt;
    }
    if (auto error = check_range(path, *value, least, most)) return error;
    if constexpr (std::is_same_v<Value, double> || std::is_same_v<Value, std::optional<double>>) {
      rule = *value + 0.0;  // Makes 0 of -0, which would bake to other bytes.
    } else {
      const auto whole = static_cast<std::uint32_t>(*value);
      if (whole != *value) return Error{std::string(path), "must be a whole number"};
      rule = static_cast<Value>(whole);
    }
    return std::nullopt;
  };
  return std::visit([&](auto held) { return assign(rule_value(held)); }, target);
}

std::vector<RuleField> rule_fields(Rules& rules) {
  std::vector<RuleField> fields = car_fields(rules);
  for (const auto& more : {contest_fields(rules), class_fields(rules.car_class)}) {
    fields.insert(fields.end(), more.begin(), more.end());
  }
  return fields;
}

std::vector<ConfigField> scene_rule_config(Rules rules) { return as_config(car_fields(rules)); }

std::vector<ConfigField> race_rule_config(Rules rules) {
  std::vector<ConfigField> config = as_config(rule_fields(rules));
  std::vector<std::uint8_t> bytes;
  ByteWriter write(bytes);
  const auto add_hash = [&](const std::string& name) {
    config.push_back({"rules." + name, ConfigField::Kind::hash, hash_bytes(bytes)});
    bytes.clear();
  };
  write_sized(write, rules.points);
  add_hash("points");
  for (const Team& team : rules.teams) {
    write_sized(write, team.name);
    write_sized(write, team.seats);
  }
  add_hash("teams");
  for (const PartSpec& part : rules.car_class.parts) write_sized(write, part_bytes(part));
  add_hash("class.parts");
  write_sized(write, rules.name);
  add_hash("name");
  return config;
}

}  // namespace pitwall
