#include "client/c/listing.hpp"
#include "client/c/scene.hpp"
#include "pitwall/c/readings.h"

using namespace pitwall;
using namespace pitwall::abi;

namespace {

CarReadings readings_of(const Race& race, std::size_t seat) {
  return race.world().readings(race.grid_slot(static_cast<std::uint8_t>(seat)));
}

PitwallWheel wheel_of(const CarReadings::Wheel& wheel) {
  return {static_cast<std::int32_t>(wheel.part), static_cast<float>(wheel.speed_mps),
          static_cast<float>(wheel.load_n)};
}

PitwallMotor motor_of(const std::optional<CarReadings::Power>& power) {
  if (!power) return {};
  return {.electric = 1,
          .rpm = static_cast<float>(power->motor_rpm),
          .current_a = static_cast<float>(power->current_a),
          .volts = static_cast<float>(power->volts),
          .charge_left = static_cast<float>(power->charge_left),
          .temperature_c = static_cast<float>(power->temperature_c)};
}

}  // namespace

uint32_t pitwall_race_wheels(const PitwallRace* race, uint32_t seat, PitwallWheel* out,
                             uint32_t size, uint32_t capacity) {
  if (race == nullptr || seat >= race->current->seats()) return 0;
  return list_each(readings_of(*race->current, seat).wheels, out, size, capacity, wheel_of);
}

uint32_t pitwall_race_motors(const PitwallRace* race, PitwallMotor* out, uint32_t size,
                             uint32_t capacity) {
  if (race == nullptr) return 0;
  Listing motors(out, size, capacity);
  for (std::size_t seat = 0; seat < race->current->seats(); ++seat) {
    motors.add(motor_of(readings_of(*race->current, seat).power));
  }
  return motors.count();
}
