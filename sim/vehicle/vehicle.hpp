#pragma once

#include <string>
#include <vector>

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/assembly.hpp"
#include "sim/vehicle/car_model.hpp"

namespace pitwall {

/// What play changes in a car, beside its movement.
struct VehicleState {
  double scale = 1;
  Throttle throttle;
  std::vector<std::uint8_t> broken;  ///< For each part.
};

/// A car in a world: the rules that make an assembly drive.
class Vehicle {
 public:
  static constexpr double least_scale = 0.1;
  static constexpr double greatest_scale = 10;
  static constexpr double greatest_throttle = 1000;

  /// Sets up `assembly` as the car's, at its place.
  static Result<Vehicle> create(const CarPlacement& placement, Assembly& assembly);

  [[nodiscard]] const CarSpec& spec() const { return spec_; }
  [[nodiscard]] const CarModel& layout() const { return layout_; }
  [[nodiscard]] const VehicleState& state() const { return state_; }
  /// `CAR/PART`, of the body that carries the part.
  [[nodiscard]] const std::string& body_name(std::size_t part) const;

  /// Gives the assembly the model and the drive that `state` calls for. It stays where it is.
  void set_state(VehicleState state, Assembly& assembly);
  /// Sets the velocity of all its bodies, with the tires rolling to match.
  void launch(Vec3 velocity, Assembly& assembly) const;

 private:
  void set_drives(Assembly& assembly) const;

  CarSpec spec_;
  CarModel layout_;
  bool motor_on_ = true;
  std::vector<std::string> names_;
  VehicleState state_;
};

}  // namespace pitwall
