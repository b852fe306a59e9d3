#include "sim/dynamics/friction_kernel.hpp"

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

using Friction = FrictionProblem<1>;

/// Solves a wheel's problem, 20 times as light along X as along Z, in a basis turned by `basis`.
Vec3 friction_in_basis(double basis, Vec3 slip, float limit) {
  const Vec3 u = rotate(heading_deg(basis), {1, 0, 0});
  const Vec3 v = rotate(heading_deg(basis), {0, 0, 1});
  const auto k = [](Vec3 a, Vec3 b) {
    return static_cast<float>(200 * a.x * b.x + 10 * a.z * b.z);
  };
  const Friction::Pair impulse = Friction{k(u, u), k(u, v), k(v, v)}.solve(
      {static_cast<float>(dot(slip, u)), static_cast<float>(dot(slip, v))}, {0, 0}, limit);
  return u * impulse.u + v * impulse.v;
}

}  // namespace

TEST_CASE("Sliding friction is on the cone and opposes the slip, in any tangent basis") {
  Dice dice(6);
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 slip = rotate(heading_deg(trial == 0 ? 0.4 : dice.between(0, 360)), {1, 0, 0});
    const auto limit = static_cast<float>(dice.between(1e-5, 0.004));
    const Vec3 impulse = friction_in_basis(0, slip, limit);
    const Vec3 left = slip + Vec3{200 * impulse.x, 0, 10 * impulse.z};
    CHECK(length(impulse) == Approx(limit).epsilon(1e-5));
    CHECK(length(normalized(impulse) + normalized(left)) < 1e-3);
    CHECK(length(friction_in_basis(dice.between(0, 360), slip, limit) - impulse) < 1e-4 * limit);
  }
}

TEST_CASE("Friction within its cone stops the slip, and with no load gives nothing") {
  CHECK(length(friction_in_basis(30, {1, 0, 1}, 1) - Vec3{-0.005, 0, -0.1}) < 1e-6);
  for (const double slip : {0.0, 1e-30, 1e-20, 1e-12, 1.0, 1e6}) {
    CHECK(length(friction_in_basis(30, {slip, 0, slip}, 0)) < 1e-20);
  }
}

}  // namespace pitwall::test
