#include "client/c/listing.hpp"
#include "client/c/scene.hpp"
#include "pitwall/c/zones.h"

using namespace pitwall;
using namespace pitwall::abi;

namespace {

std::span<const DrawnZone> zones_of(const PitwallRace* race) {
  return race != nullptr ? race->scene->zones : std::span<const DrawnZone>();
}

const DrawnZone* zone_of(const PitwallRace* race, uint32_t zone) {
  return zone < zones_of(race).size() ? &zones_of(race)[zone] : nullptr;
}

}  // namespace

uint32_t pitwall_race_zones(const PitwallRace* race, PitwallZone* out, uint32_t size,
                            uint32_t capacity) {
  return list_each(zones_of(race), out, size, capacity, &DrawnZone::facts);
}

uint32_t pitwall_race_zone_cuts(const PitwallRace* race, uint32_t zone, PitwallZoneCut* out,
                                uint32_t size, uint32_t capacity) {
  const DrawnZone* found = zone_of(race, zone);
  return found != nullptr ? list_each(found->cuts, out, size, capacity) : 0;
}

const char* pitwall_race_zone_name(const PitwallRace* race, uint32_t zone) {
  const DrawnZone* found = zone_of(race, zone);
  return found != nullptr ? found->name.c_str() : "";
}

void pitwall_race_gravity(const PitwallRace* race, PitwallVector* out, uint32_t size) {
  write_struct(race != nullptr ? race->scene->gravity : PitwallVector{}, out, size);
}

uint32_t pitwall_race_in_zone(const PitwallRace* race, uint32_t seat, uint32_t zone) {
  if (zone_of(race, zone) == nullptr) return 0;
  const Race& now = *race->current;
  if (seat >= now.seats() || !now.on_course(static_cast<std::uint8_t>(seat))) return 0;
  return now.world().is_in_zone(now.grid_slot(static_cast<std::uint8_t>(seat)), zone);
}
