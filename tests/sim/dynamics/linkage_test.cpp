#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

/// Two cranks of 50 mm, 100 mm apart, and the coupler between their ends, on hinges about Z.
WorldSpec parallelogram(double start_deg, double rate) {
  constexpr double crank = 0.05;
  constexpr double span = 0.1;
  const Quat turn = turn_deg({0, 0, 1}, start_deg);
  const Vec3 arm = rotate(turn, {crank, 0, 0});
  const Vec3 tip_velocity = cross({0, 0, rate}, arm);
  WorldSpec spec = without_gravity();
  const auto hinge = [&](const std::string& a, const std::string& b, Vec3 in_a, Vec3 in_b) {
    spec.joints.push_back({a + "-" + b, a, b, {in_a}, {in_b}});
    spec.joints.back().axes[5] = {false};
  };
  for (const auto& [name, x] : {std::pair("left", -span / 2), {"right", span / 2}}) {
    const double z = x < 0 ? -0.01 : 0.01;
    spec.bodies.push_back(body(name, box({crank, 0.005, 0.005}), {Vec3{x, 0, z} + arm / 2, turn}));
    spec.bodies.back().velocity = tip_velocity / 2;
    spec.bodies.back().spin = {0, 0, rate};
    hinge("world", name, {x, 0, z}, {-crank / 2, 0, 0});
    hinge(name, "coupler", {crank / 2, 0, 0}, {x, 0, z});
  }
  spec.bodies.push_back(body("coupler", box({span, 0.005, 0.005}), {arm}));
  spec.bodies.back().velocity = tip_velocity;
  return spec;
}

}  // namespace

TEST_CASE("A parallelogram linkage coasts through its dead points", "[figure]") {
  Worst change;
  for (const double start_deg : {90.0, 37.0, 0.0, 161.0}) {
    for (const double rate : {20.0, 7.0, -31.0}) {
      const WorldSpec spec = parallelogram(start_deg, rate);
      const double kept = kinetic_energy(run(spec, 600)) / kinetic_energy(make_world(spec));
      UNSCOPED_INFO(start_deg << " deg, " << rate << " rad/s: " << kept);
      change.add(kept - 1);
    }
  }
  figure("Parallelogram linkage, 12 starts, 10 s: change in energy, %", change * 100, 5);
}

}  // namespace pitwall::test
