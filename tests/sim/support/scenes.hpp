#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "pitwall/sim/world.hpp"

// Pieces to build test scenes from.
namespace pitwall::test {

inline constexpr double gravity = 9.81;
inline constexpr double frame_time = 1.0 / frames_per_second;

Material material(std::string_view name);
Quat turn_deg(Vec3 axis, double angle_deg);
Quat heading_deg(double angle_deg);

Shape box(Vec3 size, Pose pose = {});
Shape sphere(double radius, Pose pose = {});
Shape cylinder(double radius, double width, Pose pose = {});
Shape capsule(double radius, double length, Pose pose = {});
/// A hull along X with a regular cross-section that rests on a flat side.
Shape prism(int sides, double radius, double width);
BodySpec body(std::string name, Shape shape, Pose pose, Material made_of = material("abs"));
BodySpec fixed(std::string name, Shape shape, Material made_of = material("asphalt"));

/// Collects triangles, each with vertices of its own.
class Triangles {
 public:
  void add(Vec3 a, Vec3 b, Vec3 c);
  void add(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
  /// A level floor of square cells, from `from` to `to` in x and z, at the height of `from`.
  void add_floor(Vec3 from, Vec3 to, double cell);
  [[nodiscard]] Shape shape() const;

 private:
  std::vector<Vec3> vertices_;
};

/// The car of `examples/plain.car.json`: 200 g, tires of 16 mm radius, six rollers.
CarSpec plain_car();
CarSpec with_tires(const std::function<void(PartSpec&)>& change, CarSpec car = plain_car());
PartSpec& part(CarSpec& car, std::string_view name);
std::size_t part_index(const CarSpec& car, std::string_view name);
/// One car named `a`, at rest on endless asphalt.
WorldSpec car_on_ground(CarSpec car = plain_car(), double heading = 0);
WorldSpec without_gravity();

/// Throws if the spec is refused.
World make_world(const WorldSpec& spec, Simd simd = Simd::best);
/// The message with which the spec is refused, or "accepted".
std::string refusal(const WorldSpec& spec);
void run(World& world, int frames, const std::function<void()>& after_each = {});
World run(const WorldSpec& spec, int frames);

BodyState state_of(const World& world, std::string_view name);
std::vector<std::uint8_t> saved(const World& world);
double kinetic_energy(const World& world);
double total_energy(const World& world);
Vec3 momentum(const World& world);
/// How far the nose has turned about +Y from `heading`.
double yaw_deg(const BodyState& state, double heading = 0);
double angle_between_deg(Quat a, Quat b);

/// Seeded, and the same on every platform.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}
  double between(double least, double most);
  int below(int count) { return static_cast<int>(between(0, count)); }
  Vec3 vector(double most);
  Quat rotation();
  /// One of the five convex kinds, about `size` across.
  Shape shape(int kind, double size);

 private:
  std::uint64_t state_;
};

}  // namespace pitwall::test
