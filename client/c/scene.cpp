#include "client/c/scene.hpp"

namespace pitwall::abi {
namespace {

PitwallClassPart class_part_in(const Drawing& drawing, const PartSpec& part) {
  const auto only = [&]<class Value>(PartType type, Value value) {
    return part.type == type ? value : Value{};
  };
  return {kind_of(part),
          drawing.material_of(part.material),
          static_cast<float>(part.mass.value_or(-1)),
          static_cast<float>(part.toughness_j),
          static_cast<float>(part.drive_impulse_ns),
          static_cast<float>(part.surface_top_speed_mps),
          only(PartType::battery, part.charge),
          only(PartType::chip, part.skills)};
}

}  // namespace

Scene::Scene(MatchSetup match_setup, const RaceSetup& setup, const Race& race)
    : Drawing(race.world()),
      match(std::move(match_setup)),
      track_name(setup.track.name),
      rules(race.rules()),
      rules_sha256(match.rules ? to_hex(match.rules->id) : ""),
      closed(setup.track.closed) {
  add_track(setup.track);
  if (rules.car_class.enabled) {
    for (const PartSpec& part : rules.car_class.parts) {
      class_parts.push_back(class_part_in(*this, part));
    }
  }
  for (std::size_t seat = 0; seat < race.seats(); ++seat) {
    car_names.push_back(setup.cars[seat].name);
    add_car(race.world(), race.grid_slot(static_cast<std::uint8_t>(seat)),
            static_cast<std::int32_t>(seat));
  }
}

}  // namespace pitwall::abi
