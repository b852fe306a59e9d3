#include "client/c/convert.hpp"
#include "client/c/listing.hpp"
#include "client/c/scene.hpp"
#include "pitwall/c/zones.h"

using namespace pitwall;
using namespace pitwall::abi;

namespace {

std::span<const Zone> zones_of(const PitwallRace* race) {
  return race != nullptr && race->scene != nullptr ? race->scene->zones : std::span<const Zone>();
}

const Zone* zone_of(const PitwallRace* race, uint32_t zone) {
  return zone < zones_of(race).size() ? &zones_of(race)[zone] : nullptr;
}

}  // namespace

uint32_t pitwall_race_zones(const PitwallRace* race, PitwallZone* out, uint32_t size,
                            uint32_t capacity) {
  Listing zones(out, size, capacity);
  for (const Zone& zone : zones_of(race)) {
    const ZoneEffects& does = zone.effects;
    zones.add({to_c(does.push), static_cast<float>(does.magnet), static_cast<float>(does.top_speed),
               to_c(does.wind), static_cast<float>(does.drag), to_c(does.conveyor),
               static_cast<float>(does.grip), does.recharge, static_cast<float>(does.repair),
               does.out});
  }
  return zones.count();
}

uint32_t pitwall_race_zone_cuts(const PitwallRace* race, uint32_t zone, PitwallZoneCut* out,
                                uint32_t size, uint32_t capacity) {
  const Zone* found = zone_of(race, zone);
  if (found == nullptr) return 0;
  Listing cuts(out, size, capacity);
  for (const auto& [pose, width, height] : found->cuts) {
    cuts.add({to_c(pose.position), to_c(pose.rotation), static_cast<float>(width),
              static_cast<float>(height)});
  }
  return cuts.count();
}

const char* pitwall_race_zone_name(const PitwallRace* race, uint32_t zone) {
  const Zone* found = zone_of(race, zone);
  return found != nullptr ? found->name.c_str() : "";
}

void pitwall_race_gravity(const PitwallRace* race, PitwallVector* out, uint32_t size) {
  write_struct(to_c(race != nullptr && race->scene != nullptr ? race->scene->gravity : Vec3{}), out,
               size);
}

uint32_t pitwall_race_in_zone(const PitwallRace* race, uint32_t seat, uint32_t zone) {
  if (zone_of(race, zone) == nullptr || race->current == nullptr) return 0;
  const Race& now = *race->current;
  if (seat >= now.seats() || !now.on_course(static_cast<std::uint8_t>(seat))) return 0;
  return now.world().is_in_zone(now.grid_slot(static_cast<std::uint8_t>(seat)), zone);
}
