#include "pitwall/client/bot_policy.hpp"

#include <algorithm>
#include <bit>

namespace pitwall {
namespace {

/// A bot looks up this often, as a person might, and each seat on a frame of its own draw.
constexpr std::array<std::uint64_t, 3> glance_frames_by_strength{16, 8, 4};
/// A bot that could boost waits this many glances on average, so that seeds give different races.
constexpr std::uint64_t mean_boost_glances = 20;
/// A bot keeps to a choice of whether to pass or to hit for this long.
constexpr std::uint32_t mood_frames = 120;

/// SplitMix64's output function.
std::uint64_t scramble(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/// The nearest car in a bot's path, in the bot's own axes.
struct Rival {
  double ahead = 1e9;
  double to_right = 0;
  double closing = 0;
  bool team_mate = false;

  [[nodiscard]] bool met_within(double seconds) const {
    constexpr double car_length = 0.23;
    return closing > 0 && ahead - car_length < closing * seconds;
  }
};

Rival find_rival(const Race& race, std::uint8_t seat, const BodyState& own) {
  const Rules& rules = race.rules();
  if (!rules.cars_touch) return {};
  const Quat to_own = inverse(own.pose.rotation);
  Rival nearest;
  for (std::uint8_t other = 0; other < static_cast<std::uint8_t>(race.seats()); ++other) {
    if (other == seat) continue;
    const BodyState car = race.world().car(race.grid_slot(other));
    const Vec3 offset = rotate(to_own, car.centre_of_mass - own.centre_of_mass);
    if (offset.z >= 0 || -offset.z >= nearest.ahead) continue;
    if (std::abs(offset.x) > 0.08 || std::abs(offset.y) > 0.1) continue;
    nearest = {-offset.z, offset.x, rotate(to_own, car.velocity - own.velocity).z,
               rules.team_of(seat) && rules.team_of(seat) == rules.team_of(other)};
  }
  return nearest;
}

/// From the middle of one car to the middle of the next. A blade needs time to spin up.
double weapon_range(const CarSpec& car) {
  for (const PartSpec& part : car.parts) {
    if (std::holds_alternative<Blade>(part.weapon)) return 0.4;
    if (std::holds_alternative<Ram>(part.weapon)) return 0.26;
    if (std::holds_alternative<Launcher>(part.weapon)) return 1.5;
  }
  return 0;
}

/// The skills that the bot would like to be using now.
SkillSet wishes(const Race& race, std::uint8_t seat, std::uint64_t character) {
  const World& world = race.world();
  const std::size_t slot = race.grid_slot(seat);
  const BodyState own = world.car(slot);
  const Rival rival = find_rival(race, seat, own);
  const bool on_ground = world.on_ground(slot);
  const double upright = rotate(own.pose.rotation, {0, 1, 0}).y;
  const Vec3 velocity = rotate(inverse(own.pose.rotation), own.velocity);
  const bool steady = on_ground && upright > 0.9 && -velocity.z > 1 && std::abs(velocity.x) < 0.2;
  const bool straight = steady && std::abs(own.spin.y) < 1;

  const bool lucky = scramble(character ^ race.frame()) % mean_boost_glances == 0;
  const bool passes = scramble(character + race.frame() / mood_frames) % 2 == 0;
  const SkillRules& skills = race.rules().skills;
  const std::uint64_t kept_for_boosts =
      skills.has(Skill::boost) ? scramble(character) % 5 * skills.boost.cost * 5 / 4 : 0;
  const bool crash = steady && rival.closing > 2 && rival.met_within(0.15);
  const bool leap = crash && straight && race.can_use(seat, Skill::jump);
  const bool dodge = straight && passes && rival.closing > 0.3 && rival.met_within(0.4);

  SkillSet wanted = 0;
  const auto wish = [&](Skill skill, bool holds) { wanted |= holds ? skill_bit(skill) : 0; };
  wish(Skill::boost, lucky && straight && rival.ahead > 0.6);
  wish(Skill::jump, leap);
  wish(Skill::brake, crash && !leap);
  wish(Skill::slam, !on_ground && upright > 0.9 && own.velocity.y > 1.5);
  wish(Skill::swerve_left, dodge && rival.to_right > 0.02);
  wish(Skill::swerve_right, dodge && rival.to_right < -0.02);
  wish(Skill::stabilize, upright < 0.85 && upright > -0.5);
  wish(Skill::weapon, steady && !rival.team_mate &&
                          rival.ahead < weapon_range(world.car_spec(slot)) &&
                          race.skills(seat).charge >= kept_for_boosts);
  return wanted;
}

}  // namespace

std::vector<Input> bot_inputs(const Race& race, std::uint8_t seat, std::uint64_t seed,
                              BotStrength strength) {
  const std::uint64_t glance_frames = glance_frames_by_strength[static_cast<std::size_t>(strength)];
  const std::uint64_t character = scramble(scramble(seed) ^ seat);
  if (seat >= race.seats() || !race.started() || race.over() ||
      race.frame() % glance_frames != character % glance_frames) {
    return {};
  }
  const SkillSet wanted = wishes(race, seat, character);
  const SkillSet held = race.skills(seat).held;
  std::vector<Input> inputs;
  for (std::size_t i = 0; i < skill_names.size(); ++i) {
    const auto skill = static_cast<Skill>(i);
    if ((wanted & skill_bit(skill)) != 0) {
      if (race.can_use(seat, skill)) inputs.push_back({seat, Action::press, skill});
    } else if ((held & skill_bit(skill)) != 0) {
      inputs.push_back({seat, Action::release, skill});
    }
  }
  return inputs;
}

std::vector<Input> random_inputs(const Race& race, std::uint8_t seat, std::uint64_t seed) {
  constexpr std::uint64_t mean_frames = frames_per_second / 2;
  const std::uint64_t draw = scramble(scramble(scramble(~seed) ^ seat) ^ race.frame());
  if (draw % mean_frames != 0) return {};
  // It lets go of what it holds first, or it would hold everything until the battery was flat.
  const SkillSet held = race.skills(seat).held;
  if (held != 0) return {{seat, Action::release, static_cast<Skill>(std::countr_zero(held))}};
  const auto skill = static_cast<Skill>(draw / mean_frames % skill_names.size());
  if (!race.can_use(seat, skill)) return {};
  return {{seat, Action::press, skill}};
}

}  // namespace pitwall
