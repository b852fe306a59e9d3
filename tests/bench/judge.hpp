#pragma once

#include <span>
#include <vector>

#include "tests/bench/flat_world.hpp"

namespace pitwall::bench {

/// Rates a run on a track by its poses alone, so that every engine meets the same rules.
class Judge {
 public:
  struct Loss {
    std::size_t car = 0;
    double time_s = 0;
    double distance = 0;  ///< Along the route.
    bool on_road = false;
  };

  /// A car is lost once it leaves the road. In a race it is lost as well once it covers less than
  /// half of its top speed's distance in 2 s.
  Judge(const FlatWorld& world, bool race);

  void watch(std::span<const Pose> poses);

  [[nodiscard]] std::size_t cars_left() const { return cars_.size() - losses_.size(); }
  [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }
  /// Along the route, over all cars.
  [[nodiscard]] double mean_speed() const;
  /// The widest in each frame, among the cars that are left.
  [[nodiscard]] const std::vector<double>& hinge_gaps() const { return hinge_gaps_; }
  /// The same for how far a tire or a roller is under the road, or past a wall's face.
  [[nodiscard]] const std::vector<double>& depths() const { return depths_; }

 private:
  struct Progress {
    std::size_t section = 0;
    double laps_m = 0;
    std::vector<double> distances;  ///< By frame.
    bool lost = false;
  };

  [[nodiscard]] bool follow(Progress& car, Vec3 position) const;
  [[nodiscard]] bool keeps_pace(const Progress& car, double top_speed) const;
  [[nodiscard]] double depth_of(const Progress& car, const Pose& pivot, double radius) const;

  const FlatWorld& world_;
  bool race_;
  std::vector<Progress> cars_;
  std::vector<double> hinge_gaps_;
  std::vector<double> depths_;
  std::vector<Loss> losses_;
};

}  // namespace pitwall::bench
