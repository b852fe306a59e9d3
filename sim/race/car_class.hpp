#pragma once

#include "pitwall/sim/rules.hpp"

namespace pitwall {

/// Names the first of the car's figures that the class does not allow. `who` goes before "allows".
MaybeError check_class_figures(const CarSpec& car, const CarMeasures& measures,
                               const CarClass& limits, const std::string& who);

/// Refuses a part that is not on the class's list.
MaybeError check_class_parts(const CarSpec& car, const CarClass& limits, const std::string& who);

/// Holds an electric motor to the simple one's limits, by its rating times the factors in `boost`.
MaybeError check_electric_motor(const CarSpec& car, CarClass::Limit max_impulse_ns,
                                CarClass::Limit max_speed_mps, MotorRating boost,
                                const std::string& who);

/// What a motor may do for the car's mass.
MaybeError check_class_motor(const CarSpec& car, const CarMeasures& measures,
                             const CarClass& limits, const std::string& who);
/// A swerve drives one front tire past the motor's budget, and the other must grip to hold it back.
MaybeError check_class_tire_pairs(const CarSpec& car, const Rules& rules, const std::string& who);
MaybeError check_class_tuning(const CarSpec& car, const CarClass& limits, const std::string& who);

}  // namespace pitwall
