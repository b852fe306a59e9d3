// The parts of a car that move on a joint. A weight is one more coordinate of the car. Any other is
// a limb: an articulation of its own, which may carry further parts.
#pragma once

#include "pitwall/sim/car.hpp"
#include "sim/dynamics/model.hpp"

namespace pitwall {

inline bool is_weight(const PartSpec& part) { return part.joint && !part.joint->touches; }
inline bool is_limb(const PartSpec& part) { return part.joint && part.joint->touches; }

/// For a car with one chassis.
MaybeError check_part_joints(const CarSpec& car);

/// The limb that a part is or rides on, or else the chassis. The car must have passed that check.
std::size_t carrier_of(const CarSpec& car, std::size_t part);

Weight weight_of(const PartJoint& joint, Quat mount, const MassProperties& mass);

}  // namespace pitwall
