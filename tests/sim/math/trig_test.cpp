#include <cmath>

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

TEST_CASE("Our sine, cosine and arctangent agree with the platform's") {
  Dice dice(1);
  Worst error;
  for (int i = 0; i < 20000; ++i) {
    const double angle = dice.between(-50, 50);
    const Vec3 point = dice.vector(3);
    error.add(sine(angle) - std::sin(angle));
    error.add(cosine(angle) - std::cos(angle));
    error.add(arctangent(point.y, point.x) - std::atan2(point.y, point.x));
  }
  CHECK(error < 2e-15);
}

TEST_CASE("A rotation is right-handed, and is found again from its axes") {
  CHECK(length(rotate(heading_deg(90), {0, 0, -1}) - Vec3{-1, 0, 0}) < 1e-15);
  Dice dice(2);
  for (int i = 0; i < 100; ++i) {
    const Quat q = dice.rotation();
    const Quat again =
        rotation_to_axes(rotate(q, {1, 0, 0}), rotate(q, {0, 1, 0}), rotate(q, {0, 0, 1}));
    CHECK(angle_between_deg(q, again) < 1e-10);
  }
}

}  // namespace pitwall::test
