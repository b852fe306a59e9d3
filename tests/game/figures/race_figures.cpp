// Measures what docs/racing.md quotes.
#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

constexpr std::array<const char*, 3> car_names{"heavy", "control", "speed"};

bool judge(const char* what, double measured, double limit) {
  const bool holds = measured <= limit;
  std::printf("%s: %.3g (limit %g)%s\n\n", what, measured, limit, holds ? "" : " FAILS");
  return holds;
}

/// How far any wheel or blade is from its hinge, or a ram from its slide.
double widest_gap(const Race& race) {
  double widest = 0;
  for (std::size_t slot = 0; slot < race.seats(); ++slot) {
    const std::vector<PartSpec>& parts = race.world().car_spec(slot).parts;
    const Pose chassis = race.world().car(slot).pose;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Vec3 anchor = race.world().part_pose(slot, i) * parts[i].part_mount.position;
      Vec3 gap = inverse(chassis * parts[i].chassis_mount.value_or(Pose{})) * anchor;
      if (std::holds_alternative<Ram>(parts[i].weapon)) gap.z = 0;
      widest = std::max(widest, length(gap));
    }
  }
  return widest;
}

bool hinges_hold() {
  RaceSetup setup{
      .track = sure(load_track("jungle")), .seed = 1, .rules = sure(load_rules("battle"))};
  for (std::size_t seat = 0; seat < 8; ++seat) setup.cars.push_back(car(car_names.at(seat % 3)));
  Race race = sure(Race::create(setup));
  double widest = 0;
  while (!race.over()) {
    play_bots(race, setup.seed);
    widest = std::max(widest, widest_gap(race));
  }
  return judge("Widest gap of a hinge or a ram's slide in a race of 8, mm", 1000 * widest, 0.01);
}

}  // namespace
}  // namespace pitwall::garage

int main() { return pitwall::garage::hinges_hold() ? 0 : 1; }
