#pragma once

#include <optional>
#include <vector>

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/scene.hpp"
#include "sim/race/route.hpp"

namespace pitwall {

/// Asks a world where a car could be put down. It changes nothing and allocates nothing, and it
/// counts its work, so that a search can stop in time.
class Clearance {
 public:
  /// The first `cars` of the world's things are its cars, and they are no obstacles here.
  Clearance(const World& world, std::size_t cars);

  /// What a car may rest on.
  enum class Ground : std::uint8_t { fixed, any };

  /// `pose` stands a car on the plane of `road`. This moves it on to the surface that is really
  /// there, if every tire has some under it, no fixed body is in the car's way, and no out zone
  /// holds it.
  std::optional<Pose> settle(std::size_t car, const Pose& pose, const Section& road, Ground ground);
  /// Whether there is any fixed surface across this cut of the road that is in no out zone.
  bool has_road(const Section& road);
  /// Whether a place that a designer set has ground under it, and is in no fixed body or out zone.
  bool is_on_open_road(const Section& road, double aside, Ground ground);
  /// Whether there is road in this lane, with something standing in the last `length` before it.
  bool is_lane_blocked(const Section& road, double aside, double length);
  /// Whether a closed fixed mesh is all round the point.
  bool is_enclosed(Vec3 point);
  /// Whether the car would be `gap` clear of each body that can move, for `time` from now.
  bool is_clear_of_moving(std::size_t car, const Pose& pose, double gap, double time);

  /// In triangles read, or their like.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  void add_work(std::uint64_t work) { work_ += work; }

 private:
  /// The share of `path` after which it first meets a surface.
  std::optional<double> cast_ray(Vec3 from, Vec3 path, Ground ground);
  /// How high the first surface is that a line meets on its way down through `point`.
  std::optional<double> ground_height(Vec3 point, const Section& road, Ground ground);
  bool is_out(Vec3 point);
  bool hits_fixed(std::size_t car, const Pose& pose);
  /// `solid` is in the frame of the car's model.
  bool hits(const Model& car, const Solid& solid, double gap);
  int winding_number(const StaticGeometry::FixedMesh& fixed, Vec3 point, Vec3 direction);

  template <class Visit>
  void for_each_triangle(const StaticGeometry::FixedMesh& fixed, const Bounds& region, Visit visit);
  template <class Visit>
  void for_each_fixed_convex(const Bounds& region, Visit visit);
  template <class Visit>
  void for_each_moving(const Bounds& region, double time, Visit visit);

  const Scene* scene_;
  std::vector<std::vector<Vec3>> tires_;  ///< By car: where each touches the ground, in its frame.
  std::uint64_t work_ = 0;
};

}  // namespace pitwall
