#pragma once

#include "sim/dynamics/model.hpp"
#include "sim/math/small_list.hpp"

namespace pitwall {

/// An electric motor and the shaft that joins it to the tires. Every rate, torque and inertia is
/// as the axles feel it, in the sense that rolls the car nose first.
struct Drivetrain {
  struct Link {
    int articulation = 0;
    int wheel = 0;
    float forward = 1;
    bool one_way = false;  ///< The wheel may outrun the shaft.
    double impulse = 0;    ///< In this half of a substep.
  };

  /// It holds for a frame. With no conductance it is open.
  struct Circuit {
    double volts = 0;
    double conductance = 0;
    double volts_per_rate = 0;
    double driving_torque = 0;  ///< For each ampere.
    double braking_torque = 0;  ///< The same while the current is reversed.

    [[nodiscard]] double current(double rate) const {
      return conductance * (volts - volts_per_rate * rate);
    }
  };

  /// What has flowed in this frame, as sums over time.
  struct Meter {
    double current = 0;
    double current_squared = 0;
    double current_by_rate = 0;  ///< Only while the motor drives.
    double rate = 0;             ///< Without its sign.
  };

  double inertia = 0;  ///< 0 if the car has none.
  double friction = 0;
  SmallList<Link, max_wheels> links;
  Circuit circuit;

  double rate = 0;
  Meter meter;
  // Over this half of a substep, with the motor's torque taken at its end.
  double momentum = 0;
  double resisting_inertia = 0;
};

}  // namespace pitwall
