#include "sim/vehicle/power.hpp"

#include "sim/math/checks.hpp"
#include "sim/vehicle/vehicle_constants.hpp"

namespace pitwall {
namespace {

constexpr double rad_s_per_rpm = pi / 30;
constexpr double coulombs_per_mah = 3.6;

double back_emf_constant(const ElectricMotor& motor) {
  return motor.volts * (1 - motor.free_current_a / motor.stall_current_a) /
         (motor.free_rpm * rad_s_per_rpm);
}

double torque_constant(const ElectricMotor& motor) {
  return motor.stall_torque_nm / (motor.stall_current_a - motor.free_current_a);
}

/// What is left of the magnets' strength. Weak ones let a motor run faster, so with no floor one
/// that was built to overheat would pass any limit on speed.
double magnet_strength(const PowerState& state) {
  const double warming = std::min(state.warming_k, vehicle_constant("MOTOR_FLUX_RANGE_K"));
  return 1 / (1 + vehicle_constant("MOTOR_FLUX_PER_K") * warming);
}

MaybeError check_motor(const ElectricMotor& motor) {
  if (auto error = first_error(
          {check_range("volts", motor.volts, 0.1, 100),
           check_range("free_rpm", motor.free_rpm, 10, 2e5),
           check_range("stall_torque_nm", motor.stall_torque_nm, 1e-6, 10),
           check_range("stall_current_a", motor.stall_current_a, 0.001, 1000),
           check_range("free_current_a", motor.free_current_a, 0, motor.stall_current_a / 2),
           check_range("gear_ratio", motor.gear_ratio, 0.1, 1000),
           check_range("gear_efficiency", motor.gear_efficiency, 0.1, 1),
           check_range("rotor_inertia", motor.rotor_inertia, 1e-10, 0.01),
           check_range("heat_capacity_j_k", motor.heat_capacity_j_k, 0.1, 1e6),
           check_range("cooling_w_k", motor.cooling_w_k, 0, 1000)})) {
    return error;
  }
  // Datasheets round their figures, so one may be a little over. It then counts as lossless.
  const double excess = torque_constant(motor) / back_emf_constant(motor);
  if (excess <= 1.05) return std::nullopt;
  return Error{"stall_torque_nm",
               "would give more power than the motor draws: with these volts, "
               "rpm and currents the most is about " +
                   number_text(std::floor(motor.stall_torque_nm / excess * 1e6) / 1e6) + " N m"};
}

MaybeError check_cells(const Cells& cells) {
  return first_error({check_range("full_volts", cells.full_volts, 0.1, 100),
                      check_range("empty_volts", cells.empty_volts, 0, cells.full_volts),
                      check_range("capacity_mah", cells.capacity_mah, 0.001, 1e6),
                      check_range("resistance_ohm", cells.resistance_ohm, 0, 1000)});
}

}  // namespace

MaybeError check_power(const PartSpec& part) {
  if (part.electric && part.type != PartType::motor) return Error{"electric", "is for a motor"};
  if (part.cells && part.type != PartType::battery) return Error{"cells", "is for a battery"};
  if (part.drive && part.type != PartType::tire) return Error{"drive", "is for a tire"};
  if (part.drive > TireDrive::free) return Error{"drive", "must be solid, one_way or free"};
  if (part.cells) return within("cells", check_cells(*part.cells));
  if (!part.electric) return std::nullopt;
  if (part.drive_impulse_ns != 0 || part.surface_top_speed_mps != 0) {
    return Error{"electric", "takes the place of drive_impulse_ns and surface_top_speed_mps"};
  }
  return within("electric", check_motor(*part.electric));
}

MaybeError check_power(const CarSpec& car) {
  const auto is_electric = [](const PartSpec& part) { return part.electric.has_value(); };
  if (std::ranges::any_of(car.parts, is_electric)) {
    if (std::ranges::any_of(car.parts, is_driven)) return std::nullopt;
    return Error{"parts", "an electric motor needs a tire to drive"};
  }
  for (const PartSpec& part : car.parts) {
    if (!part.drive) continue;
    return Error{item_path("parts", part.name) + ".drive",
                 "needs an electric motor; the simple one drives each tire by itself"};
  }
  return std::nullopt;
}

MaybeError check_power_state(const PowerState& state) {
  return first_error({check_range("power.shaft_rate", state.shaft_rate, -1e8, 1e8),
                      check_range("power.drawn_c", state.drawn_c, 0, 1e15),
                      check_range("power.warming_k", state.warming_k, 0, 1e15),
                      check_range("power.current_a", state.current_a, -1e15, 1e15)});
}

PowerUnit::PowerUnit(const CarSpec& car) {
  // By name, so that the order of declaration changes no bit of the sums.
  std::vector<const PartSpec*> batteries;
  for (const PartSpec& part : car.parts) {
    if (part.electric) motor_ = *part.electric;
    if (part.cells) batteries.push_back(&part);
  }
  std::ranges::sort(batteries, {}, &PartSpec::name);
  for (const PartSpec* battery : batteries) {
    const Cells& more = *battery->cells;
    const Cells sum = cells_.value_or(Cells{0, 0, more.capacity_mah, 0});
    cells_ = {sum.full_volts + more.full_volts, sum.empty_volts + more.empty_volts,
              std::min(sum.capacity_mah, more.capacity_mah),
              sum.resistance_ohm + more.resistance_ohm};
  }
  volts_per_rate_ = back_emf_constant(motor_);
  torque_per_amp_ = std::min(torque_constant(motor_), volts_per_rate_);
}

double PowerUnit::inertia() const { return motor_.rotor_inertia * squared(motor_.gear_ratio); }

double PowerUnit::friction() const {
  return torque_per_amp_ * motor_.free_current_a * motor_.gear_ratio * motor_.gear_efficiency;
}

double PowerUnit::stall_torque() const {
  const Drivetrain::Circuit full = circuit({});
  return std::max(full.driving_torque * full.current(0) - friction(), 0.0);
}

double PowerUnit::free_rate() const {
  const Drivetrain::Circuit full = circuit({});
  return stall_torque() / (full.driving_torque * full.conductance * full.volts_per_rate);
}

double PowerUnit::charge_left(const PowerState& state) const {
  return cells_ ? std::max(1 - state.drawn_c / (cells_->capacity_mah * coulombs_per_mah), 0.0) : 1;
}

double PowerUnit::open_volts(const PowerState& state) const {
  if (!cells_) return motor_.volts;
  const double left = charge_left(state);
  return left > 0 ? cells_->empty_volts + (cells_->full_volts - cells_->empty_volts) * left : 0;
}

double PowerUnit::winding_ohm(const PowerState& state) const {
  return motor_.volts / motor_.stall_current_a *
         (1 + vehicle_constant("MOTOR_RESISTANCE_PER_K") * state.warming_k);
}

Drivetrain::Circuit PowerUnit::circuit(const PowerState& state, const Controls& controls) const {
  const double volts = open_volts(state);
  if (volts == 0 || controls.brake || controls.top_speed < 1e-3) return {};
  const double geared = motor_.gear_ratio * magnet_strength(state);
  return {volts, 1 / (winding_ohm(state) + (cells_ ? cells_->resistance_ohm : 0)),
          volts_per_rate_ * geared / controls.top_speed,
          torque_per_amp_ * geared * motor_.gear_efficiency * controls.impulse,
          volts_per_rate_ * geared / motor_.gear_efficiency * controls.impulse};
}

void PowerUnit::settle(const Drivetrain::Meter& meter, PowerState& state) const {
  const double iron_loss = (volts_per_rate_ - torque_per_amp_) * magnet_strength(state) *
                           std::max(meter.current_by_rate, 0.0);
  const double rubbing = torque_per_amp_ * motor_.free_current_a * meter.rate;
  const double heat =
      winding_ohm(state) * meter.current_squared + (iron_loss + rubbing) * motor_.gear_ratio;
  state.warming_k = (state.warming_k * motor_.heat_capacity_j_k + heat) /
                    (motor_.heat_capacity_j_k + motor_.cooling_w_k / frames_per_second);
  state.drawn_c = std::max(state.drawn_c + meter.current, 0.0);
  state.current_a = meter.current * frames_per_second;
}

CarReadings::Power PowerUnit::readings(const PowerState& state) const {
  return {
      state.shaft_rate * motor_.gear_ratio / rad_s_per_rpm + 0.0, state.current_a,
      std::max(open_volts(state) - state.current_a * (cells_ ? cells_->resistance_ohm : 0), 0.0),
      charge_left(state), vehicle_constant("AIR_TEMPERATURE_C") + state.warming_k};
}

}  // namespace pitwall
