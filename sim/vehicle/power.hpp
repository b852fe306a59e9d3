#pragma once

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/drivetrain.hpp"

namespace pitwall {

struct PowerState {
  double shaft_rate = 0;  ///< As the axles turn, in rad/s.
  double drawn_c = 0;     ///< From the cells, in coulombs.
  double warming_k = 0;   ///< Of the motor, over the air.
  double current_a = 0;   ///< The last frame's mean.
};

inline bool is_driven(const PartSpec& part) {
  return part.type == PartType::tire && part.drive != TireDrive::free;
}

/// Checks a part's `electric`, `cells` and `drive`.
MaybeError check_power(const PartSpec& part);
/// Checks that they go together.
MaybeError check_power(const CarSpec& car);
MaybeError check_power_state(const PowerState& state);

/// An electric motor, its gears and its cells. Rates and torques are those of the axles.
class PowerUnit {
 public:
  /// The car must have an electric motor. With no cells, it gets the volts of its datasheet.
  explicit PowerUnit(const CarSpec& car);

  [[nodiscard]] double inertia() const;
  /// Of brushes and bearings, which is what the free current turns.
  [[nodiscard]] double friction() const;
  /// These two are for a cold motor on full cells.
  [[nodiscard]] double stall_torque() const;
  [[nodiscard]] double free_rate() const;

  [[nodiscard]] Drivetrain::Circuit circuit(const PowerState& state,
                                            const Controls& controls = {}) const;
  /// Drains the cells and warms the motor by what flowed in a frame.
  void settle(const Drivetrain::Meter& meter, PowerState& state) const;
  [[nodiscard]] CarReadings::Power readings(const PowerState& state) const;

 private:
  [[nodiscard]] double charge_left(const PowerState& state) const;
  [[nodiscard]] double open_volts(const PowerState& state) const;
  [[nodiscard]] double winding_ohm(const PowerState& state) const;

  ElectricMotor motor_;
  std::optional<Cells> cells_;
  // At the motor's own shaft, when it is cold.
  double volts_per_rate_;
  double torque_per_amp_;
};

}  // namespace pitwall
