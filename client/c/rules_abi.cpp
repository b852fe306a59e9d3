#include "client/c/listing.hpp"
#include "client/c/scene.hpp"

using namespace pitwall;
using namespace pitwall::abi;

double pitwall_race_rule(const PitwallRace* race, const char* path) {
  if (race == nullptr) return 0;
  return find_rule(race->scene->rules, path != nullptr ? path : "").value_or(-1);
}

uint32_t pitwall_race_points(const PitwallRace* race, uint32_t* out, uint32_t size,
                             uint32_t capacity) {
  return race != nullptr ? list_each(race->scene->rules.points, out, size, capacity) : 0;
}

uint32_t pitwall_race_class_parts(const PitwallRace* race, PitwallClassPart* out, uint32_t size,
                                  uint32_t capacity) {
  return race != nullptr ? list_each(race->scene->class_parts, out, size, capacity) : 0;
}

const char* pitwall_race_class_part_name(const PitwallRace* race, uint32_t part) {
  if (race == nullptr || part >= race->scene->class_parts.size()) return "";
  return race->scene->rules.car_class.parts[part].name.c_str();
}
