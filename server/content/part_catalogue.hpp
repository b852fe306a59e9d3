// The parts that a car's `choices` name. docs/real-cars.md says where each figure comes from.
#pragma once

#include "server/base/json_writer.hpp"
#include "server/content/field.hpp"

namespace pitwall::catalogue {

struct Battery {
  Cells cells;
  double mass = 0;
};

struct Roller {
  double radius = 0;
  double mass = 0;
  Material material;
};

// Each reads the name of one, and refuses any other with the list.
ElectricMotor read_motor(const Field& field);
Battery read_battery(const Field& field);
Material read_tire(const Field& field);
Roller read_roller(const Field& field);
Material read_sponge(const Field& field);
Aero read_shell(const Field& field);

/// Each of those names, with the figures that a player chooses by.
JsonObject all_parts_json();

/// What a car has where it makes no choice.
inline constexpr Battery stock_battery{{3.2, 2, 1500, 0.2}, 0.046};
inline constexpr Material stock_tire{1, 0.5, 1.2, 1100};
inline constexpr Roller stock_roller{0.0065, 0.0006, {0.2, 0.2, 1.5, 1400}};
inline constexpr Material stock_sponge{1.4, 0, 1, 200};
inline constexpr Aero stock_shell{0.002, 0.0005};

/// A `thrust_deg`, in radians.
double read_thrust(const Field& field);

}  // namespace pitwall::catalogue
