#include "tests/game/garage.hpp"
#include "tests/sim/support/figure.hpp"

namespace pitwall::garage {
namespace {

/// How far any wheel or blade is from its hinge, or a ram from its slide.
double widest_joint_gap(const Race& race) {
  test::Worst widest;
  for (std::size_t slot = 0; slot < race.seats(); ++slot) {
    const std::vector<PartSpec>& parts = race.world().car_spec(slot).parts;
    const Pose chassis = race.world().car(slot).pose;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Vec3 anchor = race.world().part_pose(slot, i) * parts[i].part_mount.position;
      Vec3 gap = inverse(chassis * parts[i].chassis_mount.value_or(Pose{})) * anchor;
      if (std::holds_alternative<Ram>(parts[i].weapon)) gap.z = 0;
      widest.add(length(gap));
    }
  }
  return widest;
}

TEST_CASE("Hinges and slides stay closed through a race of 8", "[figure]") {
  RaceSetup setup{
      .track = sure(load_track("jungle")), .seed = 1, .rules = sure(load_rules("battle"))};
  const std::vector<std::string> names = game_car_names();
  for (std::size_t seat = 0; seat < 8; ++seat)
    setup.cars.push_back(car(names[seat % names.size()]));
  Race race = sure(Race::create(setup));
  test::Worst widest;
  while (!race.over()) {
    play_bots(race, setup.seed);
    widest.add(widest_joint_gap(race));
  }
  test::figure("Widest gap of a hinge or a ram's slide in a race of 8, mm", 1000 * widest, 0.01);
}

}  // namespace
}  // namespace pitwall::garage
