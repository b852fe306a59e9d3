#include "sim/race/skills.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {
namespace {

/// Of one use: a press, a frame of a hold, a stroke or a dart.
struct Price {
  std::uint32_t charge = 0;
  std::uint32_t wait_frames = 0;
};

/// For a boost or a brake: how much of the wait is left when it stops acting.
std::uint16_t wait_at_end(const auto& skill) {
  return static_cast<std::uint16_t>(std::max(skill.cooldown_frames, skill.frames) - skill.frames);
}

Weapon weapon_of(const CarSpec& car) {
  for (const PartSpec& part : car.parts) {
    if (part.weapon.index() != 0) return part.weapon;
  }
  return {};
}

Price price_of(Skill skill, const SkillRules& rules, const CarSpec& car) {
  switch (skill) {
    case Skill::boost:
      return {rules.boost.cost, rules.boost.frames + wait_at_end(rules.boost)};
    case Skill::brake:
      return {rules.brake.cost, rules.brake.frames + wait_at_end(rules.brake)};
    case Skill::jump:
      return {rules.jump.cost, rules.jump.cooldown_frames};
    case Skill::slam:
      return {rules.slam.cost, rules.slam.cooldown_frames};
    case Skill::swerve_left:
    case Skill::swerve_right:
      return {rules.swerve.cost};
    case Skill::stabilize:
      return {rules.stabilize.cost};
    case Skill::weapon:
      break;
  }
  const Weapon weapon = weapon_of(car);
  const auto& [enabled, blade, ram, launcher] = rules.weapon;
  if (std::holds_alternative<Blade>(weapon)) return {blade.cost};
  if (std::holds_alternative<Ram>(weapon)) return {ram.cost, ram.cooldown_frames};
  return {launcher.cost, launcher.cooldown_frames};
}

constexpr bool over_revs(Skill skill) {
  return skill == Skill::boost || skill == Skill::swerve_left || skill == Skill::swerve_right;
}

/// Towards the roof, less any part along the car's path: that would drive one built nose down.
Vec3 jump_kick(const BodyState& car, double speed_mps) {
  const Vec3 kick = rotate(car.pose.rotation, {0, speed_mps, 0});
  const Vec3 path = normalized(car.velocity, {});
  return kick - path * std::clamp(dot(kick, path), 0.0, length(car.velocity));
}

/// A bit for each `PartType`.
constexpr unsigned part_bit(PartType type) { return 1U << static_cast<unsigned>(type); }

unsigned parts_needed(Skill skill) {
  const unsigned always = part_bit(PartType::chassis) | part_bit(PartType::chip);
  if (skill == Skill::boost) return always | part_bit(PartType::motor);
  if (skill == Skill::weapon) return always | part_bit(PartType::weapon);
  if (skill == Skill::slam || skill == Skill::stabilize) return always;
  return always | part_bit(PartType::tire);
}

/// Whether the car has one unbroken part of each kind that the skill needs.
Effect check_parts(Skill skill, const World& world, std::size_t car) {
  const std::vector<PartSpec>& parts = world.car_spec(car).parts;
  unsigned fitted = 0;
  unsigned working = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const PartSpec& part = parts[i];
    if (part.type == PartType::chip && (part.skills & skill_bit(skill)) == 0) continue;
    if (part.type == PartType::weapon && part.weapon.index() == 0) continue;
    fitted |= part_bit(part.type);
    if (!world.is_broken(car, i)) working |= part_bit(part.type);
  }
  unsigned needed = parts_needed(skill);
  if ((fitted & needed) != needed) return Effect::no_such_skill;
  needed |= fitted & part_bit(PartType::battery);
  if (skill == Skill::boost) needed |= fitted & part_bit(PartType::tire);
  return (working & needed) == needed ? Effect::acted : Effect::part_broken;
}

}  // namespace

Skills::Skills(const CarSpec& car) {
  for (const PartSpec& part : car.parts) {
    if (part.type == PartType::battery) charge_ += part.charge;
  }
}

Effect Skills::try_press(Skill skill, const SkillRules& rules, const World& world,
                         std::size_t car) const {
  if (!rules.has(skill) || (skill == Skill::weapon && !rules.has(weapon_of(world.car_spec(car))))) {
    return Effect::no_such_skill;
  }
  if (const Effect parts = check_parts(skill, world, car); parts != Effect::acted) return parts;
  if (holds(skill)) return Effect::already_held;
  if (charge_ < price_of(skill, rules, world.car_spec(car)).charge) return Effect::battery_empty;
  if (overheated_ && over_revs(skill)) return Effect::not_ready;
  if (is_hold(skill)) return Effect::acted;
  if (wait_frames_[static_cast<std::size_t>(skill)] > 0) return Effect::not_ready;
  return skill == Skill::jump && !world.on_ground(car) ? Effect::in_the_air : Effect::acted;
}

Effect Skills::press(Skill skill, const SkillRules& rules, World& world, std::size_t car) {
  const Effect effect = try_press(skill, rules, world, car);
  if (effect != Effect::acted) return effect;
  if (is_hold(skill)) {
    held_ |= skill_bit(skill);
    pressed_ |= skill_bit(skill);
    shot_owed_ = shot_owed_ || skill == Skill::weapon;
    return effect;
  }
  spend(skill, rules, world, car);
  if (skill == Skill::jump) {
    world.push_car(car, jump_kick(world.car(car), rules.jump.speed_mps));
  } else if (skill == Skill::slam) {
    world.push_car(car, normalized(world.config().gravity, {0, -1, 0}) * rules.slam.speed_mps);
  }
  return effect;
}

Effect Skills::release(Skill skill) {
  if (!holds(skill)) return Effect::not_held;
  held_ &= ~skill_bit(skill);
  return Effect::acted;
}

bool Skills::spend(Skill skill, const SkillRules& rules, const World& world, std::size_t car) {
  const Price price = price_of(skill, rules, world.car_spec(car));
  if (charge_ < price.charge || check_parts(skill, world, car) != Effect::acted) {
    release(skill);
    return false;
  }
  charge_ -= price.charge;
  wait(skill) = price.wait_frames;
  return true;
}

bool Skills::work_weapon(bool wanted, const SkillRules& rules, const World& world,
                         std::size_t car) {
  if (wait(Skill::weapon) == 0) {
    const bool owed = std::exchange(shot_owed_, false);
    return (wanted || owed) && spend(Skill::weapon, rules, world, car);
  }
  return wait(Skill::weapon) > rules.weapon.ram.cooldown_frames - rules.weapon.ram.frames &&
         std::holds_alternative<Ram>(weapon_of(world.car_spec(car)));
}

void Skills::add_heat(double heat, const SkillRules& rules) {
  if (!rules.enabled || !rules.heat.enabled) return;
  heat_ = std::clamp(heat_ + heat, 0.0, 1.0);
  if (heat_ == 1 && !overheated_) {
    overheated_ = true;
    stall_frames_ = static_cast<std::uint16_t>(rules.heat.stall_frames);
    wait(Skill::boost) = std::min(wait(Skill::boost), wait_at_end(rules.boost));
    release(Skill::swerve_left);
    release(Skill::swerve_right);
  }
  if (heat_ <= rules.heat.recovered) overheated_ = false;
}

void Skills::take_hit(const Hit& hit, const SkillRules& rules, Skills& striker) {
  add_heat(hit.joules * rules.heat.per_joule, rules);
  striker.add_heat(-hit.joules * rules.heat.shed_per_joule, rules);
}

void Skills::act(const Rules& game, World& world, std::size_t car) {
  const SkillRules& rules = game.skills;
  const SkillSet wanted = held_ | std::exchange(pressed_, 0);
  const auto wants = [&](Skill skill) { return (wanted & skill_bit(skill)) != 0; };
  const auto hold = [&](Skill skill) { return wants(skill) && spend(skill, rules, world, car); };
  const bool boosts = wait(Skill::boost) > wait_at_end(rules.boost);
  const double tow = slipstream_ ? game.slipstream.top_speed_factor : 1;
  const Controls controls{
      .impulse = boosts ? rules.boost.impulse_factor : 1,
      .top_speed = std::max(boosts ? rules.boost.top_speed_factor : 1, tow),
      .brake = stall_frames_ > 0 || wait(Skill::brake) > wait_at_end(rules.brake),
      .swerve_left = hold(Skill::swerve_left),
      .swerve_right = hold(Skill::swerve_right),
      .stabilize = hold(Skill::stabilize),
      .weapon = work_weapon(wants(Skill::weapon), rules, world, car)};
  world.set_controls(car, controls);
  for (std::uint16_t& frames : wait_frames_) frames -= frames > 0 ? 1 : 0;
  if (stall_frames_ > 0) --stall_frames_;
  const double warming = boosts ? rules.heat.per_boost / rules.boost.frames : 0;
  const double revving =
      controls.swerve_left != controls.swerve_right ? rules.heat.per_swerve_s : 0;
  add_heat(warming + (revving - rules.heat.cooling_per_s) / frames_per_second, rules);
}

void Skills::recharge(const World& world, std::size_t car, std::uint32_t frame) {
  const std::uint64_t rate = world.zone_visit(car).recharge;
  if (rate == 0) return;
  // Charge is a whole number, so a second's is dealt out among its frames.
  const std::uint64_t gain =
      rate * (frame + 1ULL) / frames_per_second - rate * frame / frames_per_second;
  const std::uint64_t full = Skills(world.car_spec(car)).charge_;
  charge_ = static_cast<std::uint32_t>(std::min(charge_ + gain, full));
}

void Skills::let_go(const SkillRules& rules) {
  held_ = 0;
  shot_owed_ = false;
  stall_frames_ = 0;
  slipstream_ = false;
  wait(Skill::boost) = std::min(wait(Skill::boost), wait_at_end(rules.boost));
  wait(Skill::brake) = std::min(wait(Skill::brake), wait_at_end(rules.brake));
  wait(Skill::weapon) = 0;
}

bool Skills::valid(const SkillRules& rules, const CarSpec& car) const {
  for (std::size_t i = 0; i < wait_frames_.size(); ++i) {
    const auto skill = static_cast<Skill>(i);
    if (wait_frames_[i] > price_of(skill, rules, car).wait_frames) return false;
    if (holds(skill) && !is_hold(skill)) return false;
  }
  return charge_ <= Skills(car).charge_ && heat_ >= 0 && heat_ <= 1 &&
         stall_frames_ <= rules.heat.stall_frames;
}

}  // namespace pitwall
