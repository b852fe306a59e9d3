#include "pitwall/sim/rules.hpp"

#include <algorithm>
#include <functional>

#include "sim/math/checks.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_rule_name_bytes = 64;
constexpr std::size_t max_class_parts = 256;
static_assert(max_race_seats == race_count("RACE_MAX_SEATS"));

MaybeError check_rule_name(const std::string& name) {
  // Baked rules come from strangers too, and a line break could forge a row of the results.
  const bool has_control =
      std::ranges::any_of(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; });
  if (!name.empty() && name.size() <= max_rule_name_bytes && !has_control) return std::nullopt;
  return Error{"name",
               "must be 1 to " + std::to_string(max_rule_name_bytes) + " bytes of printable text"};
}

MaybeError check_points(const std::vector<std::uint32_t>& points) {
  if (points.size() > max_race_seats) {
    return Error{"points", "lists more ranks than a race has seats"};
  }
  if (!std::ranges::is_sorted(points, std::greater())) {
    return Error{"points", "must not give a lower rank more than a higher one"};
  }
  return points.empty() ? std::nullopt : check_range("points[0]", points[0], 0, max_rank_points);
}

MaybeError check_team(const Rules& rules, std::size_t index) {
  const Team& team = rules.teams[index];
  if (auto error = check_rule_name(team.name)) return error;
  if (&*std::ranges::find(rules.teams, team.name, &Team::name) != &team) {
    return Error{"name", "is taken by another team"};
  }
  if (team.seats.empty()) return Error{"seats", "a team needs at least one"};
  for (const std::uint8_t seat : team.seats) {
    if (auto error = check_range("seats", seat, 0, max_race_seats - 1)) return error;
    if (rules.team_of(seat) != index || std::ranges::count(team.seats, seat) > 1) {
      return Error{"seats", "seat " + std::to_string(seat) + " is already in a team"};
    }
  }
  return std::nullopt;
}

}  // namespace

bool SkillRules::has(const Weapon& kind) const {
  const std::array<bool, std::variant_size_v<Weapon>> switches{
      false, weapon.blade.enabled, weapon.ram.enabled, weapon.launcher.enabled};
  return has(Skill::weapon) && switches[kind.index()];
}

bool SkillRules::has(Skill skill) const {
  const std::array<bool, skill_names.size()> switches{
      boost.enabled,  brake.enabled,  jump.enabled,      slam.enabled,
      swerve.enabled, swerve.enabled, stabilize.enabled, weapon.enabled};
  return enabled && skill <= Skill::weapon && switches[static_cast<std::size_t>(skill)];
}

std::optional<std::uint8_t> Rules::team_of(std::uint8_t seat) const {
  for (std::size_t team = 0; team < teams.size(); ++team) {
    if (std::ranges::count(teams[team].seats, seat) > 0) return static_cast<std::uint8_t>(team);
  }
  return std::nullopt;
}

std::optional<double> find_rule(const Rules& rules, std::string_view path) {
  Rules copy = rules;
  for (const RuleField& field : rule_fields(copy)) {
    if (field.path == path) return field.get();
    const bool holds_it = path.starts_with(field.path) && path[field.path.size()] == '.';
    if (holds_it && field.get() == 0) break;
  }
  return std::nullopt;
}

MaybeError check_rules(const Rules& rules) {
  Rules copy = rules;
  for (const RuleField& field : rule_fields(copy)) {
    if (auto error = field.set(field.get())) return error;
  }
  if (auto error = first_error({check_rule_name(rules.name), check_points(rules.points)})) {
    return error;
  }
  if (rules.teams.size() > max_race_seats) {
    return Error{"teams", "lists more teams than a race has seats"};
  }
  for (std::size_t team = 0; team < rules.teams.size(); ++team) {
    if (auto error = check_team(rules, team)) {
      return error->within(item_path("teams", std::to_string(team)));
    }
  }
  if (const CarClass& limits = rules.car_class;
      limits.max_mass && limits.min_mass > limits.max_mass) {
    return Error{"class.min_mass", "must not be above class.max_mass"};
  }
  if (rules.car_class.parts.size() > max_class_parts) {
    return Error{"class.parts", "may list " + std::to_string(max_class_parts) + " at most"};
  }
  return std::nullopt;
}

}  // namespace pitwall
