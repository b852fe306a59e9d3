#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pitwall/sim/shape.hpp"

namespace pitwall {

enum class PartType { chassis, body, tire, motor, battery, roller, chip, weapon };

struct PartSpec {
  std::string name;
  PartType type = PartType::body;
  Material material;
  std::vector<Shape> shapes;
  std::optional<double> mass;  ///< Density times volume if left out.
  /// The part stands at `chassis_mount * inverse(part_mount)`. A tire or roller must have one: it
  /// hinges at this position, about this pose's +X.
  std::optional<Pose> chassis_mount;
  Pose part_mount;
  double drive_impulse_ns = 0;       ///< Motor: the most forward momentum in one frame.
  double surface_top_speed_mps = 0;  ///< Motor: the tire surface speed at which drive stops.
};

struct CarSpec {
  std::string name;
  std::vector<PartSpec> parts;
};

/// What a car's parts add up to, in the car's frame.
struct CarMeasures {
  double mass = 0;
  Vec3 centre_of_mass;
  Vec3 lower;  ///< The corners of the box round all its shapes, with its wheels at any angle.
  Vec3 upper;
};

/// Refuses a car that cannot be simulated.
Result<CarMeasures> measure_car(const CarSpec& car);

/// Legal designs that race badly: wheels that are not round, parts that drag, colliders hidden
/// inside rollers. Empty for a car that `measure_car` refuses.
std::vector<Error> car_warnings(const CarSpec& car);

}  // namespace pitwall
