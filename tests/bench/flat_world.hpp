#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "pitwall/sim/lab.hpp"
#include "sim/race/route.hpp"

namespace pitwall::bench {

/// The peers work in decimetres and grams. In metres and kilograms a roller's inertia, and a
/// contact's depth, lie below thresholds that are fixed in their code.
inline constexpr double units_per_metre = 10;
inline constexpr double units_per_kilogram = 1000;

/// A scene of cars and fixed bodies, as a general engine sees it: separate bodies on hinges.
class FlatWorld {
 public:
  /// Its frame stands at its centre of mass.
  struct Body {
    std::size_t car = 0;
    std::size_t part = 0;
    Pose in_part;
  };

  /// The frames meet, and `wheel` rolls the car forward by turning about their +X.
  struct Hinge {
    std::size_t chassis = 0;
    std::size_t wheel = 0;
    Pose in_chassis;
    Pose in_wheel;
    double radius = 0;  ///< Of a tire or a roller, and 0 for a blade.
  };

  struct Car {
    std::size_t chassis = 0;
    double top_speed = 0;
  };

  /// Throws for a scene with anything that the peers are not given.
  explicit FlatWorld(const SceneSpec& scene);

  /// With the track's meshes among its bodies.
  [[nodiscard]] const WorldSpec& spec() const { return spec_; }
  [[nodiscard]] const std::optional<Route>& route() const { return route_; }
  [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }
  [[nodiscard]] const std::vector<Hinge>& hinges() const { return hinges_; }
  [[nodiscard]] const std::vector<Car>& cars() const { return cars_; }
  [[nodiscard]] std::uint32_t frames() const { return frames_; }
  /// What the peers read, in their units.
  [[nodiscard]] const std::string& json() const { return json_; }

 private:
  class Writer;

  WorldSpec spec_;
  std::optional<Route> route_;
  std::vector<Body> bodies_;
  std::vector<Hinge> hinges_;
  std::vector<Car> cars_;
  std::uint32_t frames_ = 0;
  std::string json_;
};

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}

}  // namespace pitwall::bench
