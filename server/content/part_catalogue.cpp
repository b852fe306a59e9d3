#include "server/content/part_catalogue.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace pitwall::catalogue {
namespace {

template <class Item>
struct Entry {
  std::string_view name;
  Item item;
};

template <class Item, std::size_t Count>
Item pick(const Field& field, const Entry<Item> (&entries)[Count]) {
  std::array<std::string_view, Count> names;
  std::ranges::transform(entries, names.begin(), &Entry<Item>::name);
  return entries[field.one_of(names)].item;
}

/// Makers give only a working point for a tuned motor. This takes it as the point of best
/// efficiency at 3 V, on a curve of the same shape as the stock motor's.
ElectricMotor motor_through(double rpm, double torque_nm, double current_a) {
  ElectricMotor motor;
  const double root = std::sqrt(motor.free_current_a / motor.stall_current_a);
  motor.free_rpm = rpm * (1 + root);
  motor.stall_torque_nm = torque_nm * (1 + root) / root;
  motor.free_current_a = current_a * root;
  motor.stall_current_a = current_a / root;
  return motor;
}

}  // namespace

ElectricMotor read_motor(const Field& field) {
  const Entry<ElectricMotor> motors[]{{"stock", {}},
                                      {"torque", motor_through(14700, 0.002, 2)},
                                      {"light", motor_through(17800, 0.0019, 2.2)},
                                      {"hyper", motor_through(21200, 0.0019, 3)},
                                      {"sprint", motor_through(27200, 0.0018, 3.8)}};
  return pick(field, motors);
}

Battery read_battery(const Field& field) {
  constexpr Entry<Battery> batteries[]{{"alkaline", stock_battery}, {"nimh", {{}, 0.038}}};
  return pick(field, batteries);
}

Material read_tire(const Field& field) {
  constexpr Entry<Material> tires[]{{"soft", {1.3, 0.3, 1.5, 1100}},
                                    {"normal", stock_tire},
                                    {"hard", {0.6, 0.35, 0.9, 1100}},
                                    {"slick", {0.35, 0.3, 0.8, 1100}}};
  return pick(field, tires);
}

Roller read_roller(const Field& field) {
  constexpr Material aluminium{0.3, 0.2, 0.5, 2700};
  constexpr Entry<Roller> rollers[]{{"plastic-13", stock_roller},
                                    {"plastic-19", {0.0095, 0.0012, {0.2, 0.2, 1.1, 1400}}},
                                    {"bearing-9", {0.0045, 0.0008, aluminium}},
                                    {"bearing-13", {0.0065, 0.00085, aluminium}},
                                    {"bearing-19", {0.0095, 0.0015, aluminium}},
                                    {"ringed-19", {0.0095, 0.0014, {0.15, 0.2, 0.5, 2700}}},
                                    {"rubber-13", {0.0065, 0.0009, {1, 0.3, 1.2, 1100}}}};
  return pick(field, rollers);
}

Material read_sponge(const Field& field) {
  constexpr Entry<Material> sponges[]{{"mild", {0.7, 0, 1, 200}}, {"strong", stock_sponge}};
  return pick(field, sponges);
}

Aero read_shell(const Field& field) {
  constexpr Entry<Aero> shells[]{
      {"low", {0.0014, 0}}, {"plain", stock_shell}, {"winged", {0.003, 0.003}}};
  return pick(field, shells);
}

double read_between(const Field& field, double least, double most, std::string_view unit) {
  const double value = field.number();
  if (value >= least && value <= most) return value;
  field.refuse(fmt::format("must be from {} to {} {}, not {}", least, most, unit, value));
}

double read_thrust(const Field& field) { return radians(read_between(field, -45, 45, "degrees")); }

}  // namespace pitwall::catalogue
