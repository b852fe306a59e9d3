#include "pitwall/client/race_view.hpp"

namespace pitwall {
namespace {

CarView view_car(const Race& race, std::uint8_t seat) {
  const World& world = race.world();
  const std::size_t slot = race.grid_slot(seat);
  const BodyState body = world.car(slot);
  const SkillState skills = race.skills(seat);
  CarView car{.pose = body.pose,
              .velocity = body.velocity,
              .charge = skills.charge,
              .held = skills.held,
              .heat = skills.heat,
              .overheated = skills.overheated,
              .slipstream = skills.slipstream};
  const std::vector<PartSpec>& parts = world.car_spec(slot).parts;
  car.parts.reserve(parts.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    car.parts.push_back(
        {world.part_pose(slot, part), world.damage(slot, part), world.is_broken(slot, part)});
    if (parts[part].type == PartType::battery) car.full_charge += parts[part].charge;
  }
  return car;
}

}  // namespace

RaceView view_race(const Race& race, Certainty certainty) {
  RaceView view{.certainty = certainty,
                .frame = race.frame(),
                .round = race.round(),
                .started = race.started(),
                .over = race.over(),
                .standings = race.standings(),
                .bodies = race.world().bodies()};
  for (std::size_t seat = 0; seat < race.seats(); ++seat) {
    view.cars.push_back(view_car(race, static_cast<std::uint8_t>(seat)));
  }
  return view;
}

}  // namespace pitwall
