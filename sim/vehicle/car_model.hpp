#pragma once

#include <vector>

#include "pitwall/sim/car.hpp"
#include "sim/dynamics/model.hpp"

namespace pitwall {

/// A car's design as the solver sees it. Parts are numbered as in the `CarSpec`.
struct CarModel {
  struct Part {
    Pose pose;  ///< In the car's frame, scaled, with its wheel at angle 0.
    int wheel = none;
    int weight = none;
  };

  Model model;        ///< With its ram, if any, latched. The ram's colliders come last.
  Model without_ram;  ///< If it has a ram.
  Model weapon_body;  ///< Its ram, in the car's frame, or its dart.
  Pose weapon_mount;  ///< In the car's frame, not scaled.
  Vec3 muzzle;        ///< In the car's frame, scaled.
  std::vector<Part> parts;
  std::vector<std::size_t> by_name;  ///< The order in which parts are solved and stored.
  std::vector<std::size_t> wheel_parts;
  std::size_t chassis = 0;
  std::optional<std::size_t> motor;
  std::optional<std::size_t> weapon;  ///< The part that is a blade, a ram or a launcher.
};

/// Builds the whole car, with any jointed part that touches things held where it is drawn. With a
/// `carrier`, which is such a part or the chassis, it builds only what moves as one with that.
Result<CarModel> build_car_model(const CarSpec& car, double scale = 1,
                                 std::optional<std::size_t> carrier = {});

}  // namespace pitwall
