#pragma once

#include "tests/scenes/races.hpp"
#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

inline constexpr double bare_mass = 0.1234;  ///< kg, of the stock car.

/// A car from the text of its file, with no race limits.
inline Result<CarSpec> car_from(const std::string& json) {
  try {
    return read_car(Field::parse({.label = "test.car.json", .text = json}, nullptr));
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

/// From the members of its `choices`.
inline CarSpec chosen(const std::string& choices) {
  return required(car_from(R"({"choices": {)" + choices + "}}"));
}

inline CarSpec kit() { return required(load_car("kit")); }

/// One car named `a`, on tires of 26 mm and an endless floor of the courses' plastic.
inline WorldSpec on_plastic(CarSpec car, double speed = 0) {
  WorldSpec spec;
  spec.ground = material("abs");
  spec.cars.push_back({"a", std::move(car), {{0, 0.013, 0}, {}}, {0, 0, -speed}});
  return spec;
}

inline WorldSpec in_space(CarSpec car, double speed = 0) {
  WorldSpec spec = without_gravity();
  spec.cars.push_back({"a", std::move(car), {}, {0, 0, -speed}});
  return spec;
}

inline double speed_of(const World& world) { return -world.car(0).velocity.z; }

inline CarReadings::Wheel wheel_of(const World& world, std::string_view name) {
  const std::size_t index = part_index(world.car_spec(0), name);
  const std::vector<CarReadings::Wheel> wheels = world.readings(0).wheels;
  const auto found = std::ranges::find(wheels, index, &CarReadings::Wheel::part);
  REQUIRE(found != wheels.end());
  return *found;
}

inline Approx within_percent(double value, double percent) {
  return Approx(value).epsilon(percent / 100);
}

}  // namespace pitwall::test
