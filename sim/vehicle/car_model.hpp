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
  };

  Model model;
  std::vector<Part> parts;
  std::vector<std::size_t> by_name;  ///< The order in which parts are solved and stored.
  std::vector<std::size_t> wheel_parts;
  std::size_t chassis = 0;
  std::optional<std::size_t> motor;
};

Result<CarModel> build_car_model(const CarSpec& car, double scale = 1);

}  // namespace pitwall
