#include <array>

#include "server/content/part_catalogue.hpp"
#include "server/content/readers.hpp"

namespace pitwall {
namespace {

ElectricMotor read_electric(const Field& field) {
  field.allow_keys({"like", "volts", "free_rpm", "free_current_a", "stall_torque_nm",
                    "stall_current_a", "gear_ratio", "gear_efficiency", "rotor_inertia",
                    "heat_capacity_j_k", "cooling_w_k"});
  ElectricMotor motor;
  field.read_into("like", motor, catalogue::read_motor);
  const auto datasheet = [&](const char* key, double& value, double (Field::*read)() const) {
    if (field.has(key) || !field.has("like")) value = (field[key].*read)();
  };
  datasheet("volts", motor.volts, &Field::positive);
  datasheet("free_rpm", motor.free_rpm, &Field::positive);
  datasheet("free_current_a", motor.free_current_a, &Field::not_negative);
  datasheet("stall_torque_nm", motor.stall_torque_nm, &Field::positive);
  datasheet("stall_current_a", motor.stall_current_a, &Field::positive);
  motor.gear_ratio = field["gear_ratio"].positive();
  field.read_into("gear_efficiency", motor.gear_efficiency, &Field::positive);
  field.read_into("rotor_inertia", motor.rotor_inertia, &Field::positive);
  field.read_into("heat_capacity_j_k", motor.heat_capacity_j_k, &Field::positive);
  field.read_into("cooling_w_k", motor.cooling_w_k, &Field::not_negative);
  return motor;
}

Cells read_cells(const Field& field) {
  if (!field.is_object()) return catalogue::read_battery(field).cells;
  field.allow_keys({"full_volts", "empty_volts", "capacity_mah", "resistance_ohm"});
  return {field["full_volts"].positive(), field["empty_volts"].not_negative(),
          field["capacity_mah"].positive(), field["resistance_ohm"].not_negative()};
}

TireDrive read_tire_drive(const Field& field) {
  constexpr std::array<std::string_view, 3> names{"solid", "one_way", "free"};
  return static_cast<TireDrive>(field.one_of(names));
}

Aero read_aero(const Field& field) {
  field.allow_keys({"drag_area", "downforce_area"});
  Aero aero;
  field.read_into("drag_area", aero.drag_area, &Field::not_negative);
  field.read_into("downforce_area", aero.downforce_area, &Field::number);
  return aero;
}

PartJoint read_part_joint(const Field& field) {
  field.allow_keys({"touches", "x", "y", "z", "twist", "swing_y", "swing_z"});
  PartJoint joint{read_axes(field)};
  field.read_into("touches", joint.touches, &Field::flag);
  return joint;
}

}  // namespace

void read_tuning(const Field& field, PartSpec& part) {
  field.read_into("electric", part.electric, read_electric);
  field.read_into("cells", part.cells, read_cells);
  field.read_into("drive", part.drive, read_tire_drive);
  field.read_into("aero", part.aero, read_aero);
  field.read_into("joint", part.joint, read_part_joint);
  field.read_into("on", part.on, &Field::name);
  const auto thrust = field.find("thrust_deg");
  if (!thrust) return;
  if (field["chassis_mount"].has("rotation")) {
    thrust->refuse("stands the roller upright, so leave out the rotation of its chassis_mount");
  }
  part.chassis_mount->rotation = roller_rotation(catalogue::read_thrust(*thrust));
}

}  // namespace pitwall
