#include "pitwall/client/bot_policy.hpp"

#include <algorithm>
#include <bit>

#include "client/bot_driver.hpp"
#include "client/bot_sight.hpp"
#include "sim/math/float_mode.hpp"

namespace pitwall {
namespace {

/// What sets one strength of bot apart from another.
struct Aptitude {
  std::uint64_t glance_frames;  ///< It looks up this often, as a person might.
  double timing_frames;         ///< The most by which a timed press is early or late.
  std::uint64_t boost_frames;   ///< The mean wait before a boost that it could make.
  double most_heat;             ///< What it lets a boost bring its motor to.
  bool reads_road;              ///< It jumps puddles, and brakes before it would fly off.
  bool seeks_pads;              ///< It also saves its boosts for a clear road.
};

/// By `BotStrength`.
constexpr std::array<Aptitude, 3> aptitudes{
    {{12, 8, 180, 0.7, false, false}, {6, 6, 90, 0.8, true, false}, {3, 4, 48, 0.92, true, true}}};

/// SplitMix64's output function.
std::uint64_t scramble(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/// From the middle of one car to the middle of the next. A blade needs time to spin up.
double weapon_range(const CarSpec& car) {
  for (const PartSpec& part : car.parts) {
    if (std::holds_alternative<Blade>(part.weapon)) return 0.4;
    if (std::holds_alternative<Ram>(part.weapon)) return 0.28;
    if (std::holds_alternative<Launcher>(part.weapon)) return 2.1;
  }
  return 0;
}

/// One look at the race, and what the bot then wants to do.
class Glance {
 public:
  Glance(const Race& race, std::uint8_t seat, std::uint64_t character, const Aptitude& aptitude)
      : race_(race),
        seat_(seat),
        character_(character),
        aptitude_(aptitude),
        rules_(race.rules().skills),
        car_(race.world().car_spec(race.grid_slot(seat))),
        state_(race.skills(seat)),
        sight_(race, seat),
        steady_(sight_.on_ground && sight_.upright > 0.9 && sight_.speed > 1 &&
                std::abs(sight_.drift) < 0.6) {
    if (aptitude.reads_road) flight_ = sight_.flight(metres_in(braking_frames()), sight_.speed);
  }

  [[nodiscard]] SkillSet wishes() const {
    SkillSet wanted = 0;
    const auto wish = [&](Skill skill, bool holds) { wanted |= holds ? skill_bit(skill) : 0; };
    const int swerve = swerves();
    wish(Skill::boost, boosts());
    wish(Skill::brake, brakes());
    wish(Skill::jump, jumps());
    wish(Skill::slam, slams());
    wish(Skill::swerve_left, swerve < 0);
    wish(Skill::swerve_right, swerve > 0);
    wish(Skill::stabilize, stabilizes());
    wish(Skill::weapon, attacks());
    return wanted;
  }

 private:
  using Kind = ZoneAhead::Kind;

  [[nodiscard]] bool can(Skill skill) const { return race_.can_use(seat_, skill); }
  [[nodiscard]] double metres_in(double frames) const {
    return sight_.speed * frames / frames_per_second;
  }
  [[nodiscard]] double glance() const { return static_cast<double>(aptitude_.glance_frames); }
  [[nodiscard]] double braking_frames() const { return bot_delay_frames + glance() + 24; }

  /// When it believes that a press will land. It misjudges that by a new amount each second.
  [[nodiscard]] double delay() const {
    const std::uint64_t draw = scramble(character_ + race_.frame() / frames_per_second);
    return bot_delay_frames +
           (static_cast<double>(draw >> 11) * 0x1p-52 - 1) * aptitude_.timing_frames;
  }

  [[nodiscard]] bool meets(const ZoneAhead& zone) const {
    return zone.spans(
        std::clamp(sight_.aside_at(std::max(zone.from, 0.0)), -sight_.room, sight_.room));
  }

  /// Whether a jump would carry the car over it.
  [[nodiscard]] bool is_puddle(const ZoneAhead& zone) const {
    const double rise = rules_.jump.speed_mps * rules_.jump.speed_mps / (2 * gravity());
    return zone.kind == Kind::drag && zone.height < rise + 0.01 && zone.to - zone.from < 1.5;
  }
  [[nodiscard]] double gravity() const {
    return std::max(length(race_.world().config().gravity), 1.0);
  }

  [[nodiscard]] double top_speed() const {
    const auto motor = std::ranges::find(car_.parts, PartType::motor, &PartSpec::type);
    return motor == car_.parts.end() || motor->electric ? 1e9 : motor->surface_top_speed_mps;
  }

  [[nodiscard]] bool boosts() const {
    const std::uint64_t glances = aptitude_.boost_frames / aptitude_.glance_frames;
    if (!steady_ || scramble(character_ ^ race_.frame()) % glances != 0 || !can(Skill::boost)) {
      return false;
    }
    const HeatRules& heat = rules_.heat;
    const double cooling = heat.cooling_per_s * rules_.boost.frames / frames_per_second;
    // Where any boost would pass its limit, it boosts from cold.
    const double spare = std::max(aptitude_.most_heat - heat.per_boost + cooling, 0.0);
    if (heat.enabled && state_.heat > spare) return false;
    if (sight_.rival.ahead < 0.5) return false;
    const double boosted = top_speed() * rules_.boost.top_speed_factor;
    const double fast = std::min(boosted, sight_.speed * rules_.boost.top_speed_factor);
    if (aptitude_.reads_road) {
      const std::optional<Flight> flight = sight_.flight(can(Skill::brake) ? 5 : 9, fast);
      if (flight && flight->over_wall) return false;
    }
    if (!aptitude_.seeks_pads || sight_.finishes_within(12)) return sight_.speed < boosted;
    // A car coasts for seconds after a boost, unless something slows it or a pad does as much.
    const bool is_wasted = std::ranges::any_of(sight_.zones, [&](const ZoneAhead& zone) {
      return zone.from > 1 && zone.from < 6 && !is_puddle(zone) && meets(zone);
    });
    // A cold motor's cooling would go to waste.
    const double worth = heat.enabled && state_.heat < 0.25 ? 0.94 : 0.88;
    return !is_wasted && sight_.speed < worth * boosted;
  }

  [[nodiscard]] bool crashes() const {
    return steady_ && sight_.rival.closing > 1 && sight_.rival.met_within(0.3);
  }

  [[nodiscard]] bool brakes() const {
    if (flight_ && flight_->over_wall && flight_->takeoff_frames > delay()) return true;
    return crashes() && !jumps();
  }

  [[nodiscard]] bool jumps() const {
    if (!steady_ || !can(Skill::jump)) return false;
    // It would land on a car that had not all but stopped.
    if (crashes() && sight_.rival.closing > 2.6 && sight_.is_straight(2) && !flight_) return true;
    const double rising_frames = rules_.jump.speed_mps / gravity() * frames_per_second;
    return aptitude_.reads_road && std::ranges::any_of(sight_.zones, [&](const ZoneAhead& zone) {
             const double early = (zone.from + zone.to) / 2 - metres_in(delay() + rising_frames);
             return is_puddle(zone) && meets(zone) && early < metres_in(glance() / 2) &&
                    early > -metres_in(glance() / 2 + 3);
           });
  }

  [[nodiscard]] bool slams() const {
    if (!flight_ || !can(Skill::slam) || sight_.upright < 0.8) return false;
    const double due = delay();
    if (flight_->takeoff_frames + 1 > due || flight_->landing_frames < due + 3) return false;
    const std::optional<Flight> cut = sight_.flight(metres_in(due), sight_.speed, due);
    if (!cut || cut->into_gap) return false;
    if (flight_->over_wall) return !cut->over_wall;
    return aptitude_.seeks_pads && std::ranges::any_of(sight_.zones, [&](const ZoneAhead& zone) {
             return zone.kind == Kind::pad && meets(zone) && zone.from < flight_->landing &&
                    zone.to > cut->landing;
           });
  }

  [[nodiscard]] bool stabilizes() const {
    if (sight_.upright < 0.85 && sight_.upright > -0.5) return true;
    // A jump from level road lands level by itself.
    const bool is_held = (state_.held & skill_bit(Skill::stabilize)) != 0;
    if (!sight_.on_ground && !is_held && length(sight_.body.spin) < 1) return false;
    return flight_ && flight_->takeoff_frames < delay() + glance() &&
           flight_->landing_frames > std::max(delay(), flight_->takeoff_frames + 8);
  }

  [[nodiscard]] std::uint32_t boost_cost() const {
    return rules_.has(Skill::boost) ? rules_.boost.cost : 0;
  }

  /// How far to the right it must move to be at the next zone that it wants, or clear of one that
  /// it does not.
  [[nodiscard]] std::optional<double> miss() const {
    for (const ZoneAhead& zone : sight_.zones) {
      if (zone.from < metres_in(bot_delay_frames + 6) || !sight_.is_straight(zone.from)) continue;
      const double at = std::clamp(sight_.aside_at(zone.from), -sight_.room, sight_.room);
      if (zone.kind == Kind::pit) {
        // It lies beside the road, and the wall on that side leads into it.
        if (state_.charge >= 2 * boost_cost() || sight_.finishes_within(30)) continue;
        return zone.middle() - sight_.aside_at(zone.from);
      }
      if (zone.kind == Kind::pad) {
        const double margin = (zone.right - zone.left) * 0.1;
        const double low = zone.left < -sight_.room ? -sight_.room : zone.left + margin;
        const double high = zone.right > sight_.room ? sight_.room : zone.right - margin;
        if (low < high && (low > -sight_.room || high < sight_.room))
          return std::clamp(at, low, high) - at;
      } else if (zone.spans(at) && !is_puddle(zone)) {
        const bool by_left =
            zone.left > -sight_.room && (zone.right > sight_.room || at < zone.middle());
        if (by_left) return zone.left - 0.05 - at;
        if (zone.right < sight_.room) return zone.right + 0.05 - at;
      }
    }
    return std::nullopt;
  }

  /// -1 for the left, 1 for the right.
  [[nodiscard]] int swerves() const {
    if (state_.heat > 0.95) return 0;  // A swerve would overheat the motor.
    // Knocked across the road, it turns back before it meets the wall nose first.
    if (aptitude_.reads_road && sight_.on_ground && sight_.upright > 0.9 &&
        std::abs(sight_.drift) > 0.5) {
      return sight_.drift > 0 ? -1 : 1;
    }
    if (!steady_ || (flight_ && flight_->takeoff_frames < braking_frames())) return 0;
    const auto toward = [&](double side) {
      if (side > 0 ? sight_.car_on_right : sight_.car_on_left) return 0;
      return side == 0 || side * sight_.drift > std::abs(side) * 0.12 ? 0 : side > 0 ? 1 : -1;
    };
    if (aptitude_.seeks_pads) {
      if (const std::optional<double> aside = miss()) return toward(*aside);
    }
    const Rival& rival = sight_.rival;
    if (!aptitude_.reads_road || rival.closing < 0.15 || !rival.met_within(1.3) ||
        !sight_.is_straight(3))
      return 0;
    // A slow car turns too sharply to pass.
    if (sight_.speed < 3.8) return 0;
    const bool hemmed_in = std::abs(sight_.aside) > sight_.room - 0.12;
    return sight_.room < 0.08 ? 0 : toward(hemmed_in ? -sight_.aside : rival.to_right > 0 ? -1 : 1);
  }

  [[nodiscard]] bool attacks() const {
    const Rival& rival = sight_.rival;
    const std::uint32_t kept = sight_.finishes_within(15) ? 0 : 2 * boost_cost();
    // A hit is worth the heat that it sheds. Shot from close behind, a car would stall in the way.
    const bool is_too_close = weapon_range(car_) > 1 && rival.ahead < 0.6;
    if (rules_.heat.enabled && (state_.heat < 0.15 || is_too_close)) return false;
    return steady_ && !rival.team_mate && !rival.overheated && rival.ahead < weapon_range(car_) &&
           std::abs(rival.off_aim) < 0.06 && sight_.is_straight(rival.ahead + 0.5) &&
           state_.charge >= kept;
  }

  const Race& race_;
  std::uint8_t seat_;
  std::uint64_t character_;
  const Aptitude& aptitude_;
  const SkillRules& rules_;
  const CarSpec& car_;
  SkillState state_;
  BotSight sight_;
  bool steady_;
  std::optional<Flight> flight_;
};

}  // namespace

std::vector<Input> bot_inputs(const Race& race, std::uint8_t seat, std::uint64_t seed,
                              BotStrength strength) {
  const Aptitude& aptitude = aptitudes[static_cast<std::size_t>(strength)];
  const std::uint64_t character = scramble(scramble(seed) ^ seat);
  if (!race.on_course(seat) || !race.started() || race.over() ||
      race.frame() % aptitude.glance_frames != character % aptitude.glance_frames) {
    return {};
  }
  const StandardFloatMode float_mode;
  const SkillSet wanted = Glance(race, seat, character, aptitude).wishes();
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
