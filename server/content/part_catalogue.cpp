#include "server/content/part_catalogue.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall::catalogue {
namespace {

template <class Item>
struct Entry {
  std::string_view name;
  Item item;
};

template <class Item, std::size_t Count>
Item pick(const Field& field, const std::array<Entry<Item>, Count>& entries) {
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

std::array<Entry<ElectricMotor>, 5> motors() {
  return {{{"stock", {}},
           {"torque", motor_through(14700, 0.002, 2)},
           {"light", motor_through(17800, 0.0019, 2.2)},
           {"hyper", motor_through(21200, 0.0019, 3)},
           {"sprint", motor_through(27200, 0.0018, 3.8)}}};
}

constexpr auto batteries =
    std::to_array<Entry<Battery>>({{"alkaline", stock_battery}, {"nimh", {{}, 0.038}}});

constexpr auto tires = std::to_array<Entry<Material>>({{"soft", {1.3, 0.3, 1.5, 1100}},
                                                       {"normal", stock_tire},
                                                       {"hard", {0.6, 0.35, 0.9, 1100}},
                                                       {"slick", {0.35, 0.3, 0.8, 1100}}});

constexpr Material aluminium{0.3, 0.2, 0.5, 2700};
constexpr auto rollers =
    std::to_array<Entry<Roller>>({{"plastic-13", stock_roller},
                                  {"plastic-19", {0.0095, 0.0012, {0.2, 0.2, 1.1, 1400}}},
                                  {"bearing-9", {0.0045, 0.0008, aluminium}},
                                  {"bearing-13", {0.0065, 0.00085, aluminium}},
                                  {"bearing-19", {0.0095, 0.0015, aluminium}},
                                  {"ringed-19", {0.0095, 0.0014, {0.15, 0.2, 0.5, 2700}}},
                                  {"rubber-13", {0.0065, 0.0009, {1, 0.3, 1.2, 1100}}}});

constexpr auto sponges =
    std::to_array<Entry<Material>>({{"mild", {0.7, 0, 1, 200}}, {"strong", stock_sponge}});

constexpr auto shells = std::to_array<Entry<Aero>>(
    {{"low", {0.0014, 0}}, {"plain", stock_shell}, {"winged", {0.003, 0.003}}});

void add_figures(JsonObject& json, const ElectricMotor& motor) {
  json.add("free_rpm", motor.free_rpm).add("stall_torque_nm", motor.stall_torque_nm);
}

void add_figures(JsonObject& json, const Battery& battery) {
  json.add("full_volts", battery.cells.full_volts).add("mass", battery.mass);
}

void add_figures(JsonObject& json, const Material& material) {
  json.add("friction", material.friction);
}

void add_figures(JsonObject& json, const Roller& roller) {
  add_figures(json.add("diameter", 2 * roller.radius), roller.material);
}

void add_figures(JsonObject& json, const Aero& aero) {
  json.add("drag_area", aero.drag_area).add("downforce_area", aero.downforce_area);
}

template <class Item, std::size_t Count>
JsonArray entries_json(const std::array<Entry<Item>, Count>& entries) {
  JsonArray list;
  for (const auto& [name, item] : entries) {
    JsonObject json;
    add_figures(json.add("name", name), item);
    list.add(json);
  }
  return list;
}

}  // namespace

ElectricMotor read_motor(const Field& field) { return pick(field, motors()); }
Battery read_battery(const Field& field) { return pick(field, batteries); }
Material read_tire(const Field& field) { return pick(field, tires); }
Roller read_roller(const Field& field) { return pick(field, rollers); }
Material read_sponge(const Field& field) { return pick(field, sponges); }
Aero read_shell(const Field& field) { return pick(field, shells); }

JsonObject all_parts_json() {
  return JsonObject()
      .add("motors", entries_json(motors()))
      .add("cells", entries_json(batteries))
      .add("tires", entries_json(tires))
      .add("rollers", entries_json(rollers))
      .add("sponges", entries_json(sponges))
      .add("shells", entries_json(shells));
}

double read_thrust(const Field& field) { return radians(field.between(-45, 45, "degrees")); }

}  // namespace pitwall::catalogue
