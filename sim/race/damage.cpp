#include "sim/race/damage.hpp"

#include <algorithm>

#include "sim/vehicle/vehicle_constants.hpp"

namespace pitwall {
namespace {

/// A blade or a ram that the rules leave out is a part like any other.
bool is_weapon(const SkillRules& skills, const World& world, const ContactSide& side) {
  if (side.car < 0 || side.dart) return side.dart;
  const Weapon& weapon = world.car_spec(side.car).parts[side.part].weapon;
  return skills.has(weapon) && !std::holds_alternative<Launcher>(weapon) &&
         !world.is_broken(side.car, side.part);
}

}  // namespace

DamageSettler::DamageSettler(const Rules& rules, std::vector<std::optional<std::uint8_t>> teams)
    : damage_(rules.damage), skills_(rules.skills), teams_(std::move(teams)) {
  blows_.reserve(256);
  hits_.reserve(256);
}

bool DamageSettler::are_team_mates(int car, int other) const {
  return other >= 0 && !teams_.empty() && teams_[car] && teams_[car] == teams_[other];
}

/// A blow is often solved in several slices, so a frame's are added up before they are judged.
void DamageSettler::note(const World& world, const ContactSide& struck, const ContactSide& striker,
                         double energy) {
  if (struck.car < 0 || struck.dart) return;
  if (!damage_.friendly_fire && are_team_mates(struck.car, striker.car)) return;
  const bool weapon = is_weapon(skills_, world, striker);
  const auto same = std::ranges::find_if(blows_, [&](const Hit& hit) {
    return hit.car == struck.car && hit.part == struck.part && hit.by == striker.car &&
           hit.weapon == weapon;
  });
  if (same == blows_.end()) {
    blows_.push_back({struck.car, struck.part, striker.car, weapon, energy});
  } else {
    same->joules += energy;
  }
}

double DamageSettler::deal(World& world, Hit hit) {
  const double whole = hit.joules;
  if (whole < vehicle_constant("DAMAGE_LEAST_J") || world.is_broken(hit.car, hit.part)) {
    return whole;
  }
  const double before = world.damage(hit.car, hit.part);
  world.add_damage(hit.car, hit.part, whole);
  hit.joules = world.damage(hit.car, hit.part) - before;
  hit.broke = world.is_broken(hit.car, hit.part);
  hits_.push_back(hit);
  return whole - hit.joules;
}

std::span<const Hit> DamageSettler::settle(World& world) {
  blows_.clear();
  hits_.clear();
  if (!damage_.enabled) return hits_;
  for (const Blow& blow : world.blows()) {
    note(world, blow.a, blow.b, blow.energy);
    note(world, blow.b, blow.a, blow.energy);
  }
  for (Hit hit : blows_) {
    hit.joules = hit.weapon ? hit.joules * damage_.weapon_factor
                            : (hit.joules - damage_.free_j) * damage_.knock_factor;
    hit.joules = deal(world, hit);
    const std::vector<PartSpec>& parts = world.car_spec(hit.car).parts;
    hit.part = static_cast<int>(std::ranges::find(parts, PartType::chassis, &PartSpec::type) -
                                parts.begin());
    deal(world, hit);
  }
  return hits_;
}

}  // namespace pitwall
