#include "sim/collision/separation.hpp"
#include "sim/collision/edges.hpp"
#include "sim/collision/mass.hpp"

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

/// Along the line of their nearest points.
static Solid brought_to(double gap, const Solid& far, const Solid& other) {
  const Separation apart = separate(far, other);
  return far.moved(apart.normal * (gap - apart.gap));
}

TEST_CASE("No direction separates two shapes better than the one found") {
  const int first = GENERATE(0, 1, 2, 3, 4);
  const int second = GENERATE(0, 1, 2, 3, 4, 5);
  CAPTURE(first, second);
  Dice dice(10 * first + second);
  Worst wrong_gap;
  Worst missed;
  for (int trial = 0; trial < 40; ++trial) {
    const Convex a_shape = bake_convex(dice.shape(first, 0.02))->convex;
    const Convex b_shape = bake_convex(dice.shape(second, 0.02))->convex;
    const Solid b = second == 5 ? Solid({dice.vector(0.02), dice.vector(0.02), dice.vector(0.02)})
                                : Solid(b_shape, frame_of({{}, dice.rotation()}));
    const Solid far(a_shape, frame_of({normalized(dice.vector(1)) * 0.08, dice.rotation()}));
    // From just apart to 0.1 mm deep.
    const double gap = std::array{1e-3, 1e-6, 0.0, -1e-5, -1e-4}[trial % 5];
    const Solid a = brought_to(gap, far, b);
    const Separation found = separate(a, b);
    wrong_gap.add(gap_along(a, b, found.normal) - found.gap);
    // An overlap has several ways out, and the one found need only be the best near itself.
    const bool overlaps = gap < 0;
    missed.add(std::max((overlaps ? 2 * gap : gap) - found.gap, 0.0));
    for (int i = 0; i < 100; ++i) {
      const Vec3 other = normalized(found.normal + dice.vector(i < 50 || overlaps ? 0.001 : 2));
      missed.add(std::max(gap_along(a, b, other) - found.gap, 0.0));
    }
  }
  CHECK(wrong_gap < 1e-9);
  CHECK(missed < 1e-6);
}

TEST_CASE("Where an edge parts two shapes it gives the gap that a search does") {
  const bool a_is_box = GENERATE(false, true);
  const bool b_is_box = GENERATE(false, true);
  CAPTURE(a_is_box, b_is_box);
  Dice dice(5);
  const auto make = [&](bool is_box) {
    const Vec3 size = Vec3{0.02, 0.02, 0.02} + dice.vector(0.015);
    return bake_convex(is_box ? box(size) : cylinder(size.x / 2, size.y))->convex;
  };
  Worst wrong_gap;
  Worst off_surface;
  int answered = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Convex a_shape = make(a_is_box);
    const Convex b_shape = make(b_is_box);
    const Quat turn = dice.rotation();
    // Two cars on one road are all but parallel.
    const Quat tilt = trial % 2 == 0 ? dice.rotation() : turn_deg({0, 1, 0}, dice.between(-1, 1));
    const Solid b(b_shape, frame_of({{}, turn}));
    const Solid far(a_shape, frame_of({normalized(dice.vector(1)) * 0.08, turn * tilt}));
    const double gap = std::array{1e-3, 1e-4, 1e-6}[trial % 3];
    const Solid a = brought_to(gap, far, b);
    const std::optional<Separation> found = parted_by_edge(a, b, 0);
    if (!found) continue;
    ++answered;
    wrong_gap.add(found->gap - gap);
    wrong_gap.add(gap_along(a, b, found->normal) - gap);
    off_surface.add(dot(found->point, found->normal) + a.extent(-found->normal));
  }
  CHECK(answered > 40);
  CHECK(wrong_gap < 1e-6);
  CHECK(off_surface < 1e-7);
}

TEST_CASE("A cylinder's gap to a triangle's edge or corner is that of the general search") {
  Dice dice(7);
  const Convex wheel = bake_convex(cylinder(0.013, 0.009))->convex;
  int answered = 0;
  Worst wrong_gap;
  for (int trial = 0; trial < 400; ++trial) {
    const Solid triangle({dice.vector(0.02), dice.vector(0.02), dice.vector(0.02)});
    const Solid far(wheel, frame_of({normalized(dice.vector(1)) * 0.08, dice.rotation()}));
    const double gap = std::array{1e-3, 1e-4, 1e-6}[trial % 3];
    const Solid near = brought_to(gap, far, triangle);
    const std::optional<Separation> found = parted_by_edge(near, triangle, 0);
    if (!found) continue;
    ++answered;
    wrong_gap.add(found->gap - gap);
    wrong_gap.add(gap_along(near, triangle, found->normal) - gap);
  }
  CHECK(answered > 100);
  CHECK(wrong_gap < 1e-6);
}

TEST_CASE("A shape's volume and inertia are those of the textbook") {
  const auto of = [](const Shape& shape) {
    return unit_mass_properties(bake_convex(shape)->convex);
  };
  const MassProperties brick = of(box({1, 2, 3}));
  CHECK(brick.mass == Approx(6));
  CHECK(brick.inertia.x.x == Approx(6.0 * (4 + 9) / 12));
  CHECK(of(sphere(2)).inertia.y.y == Approx(0.4 * 4 * (32 * pi / 3)));
  CHECK(of(cylinder(2, 3)).inertia.x.x == Approx(12 * pi * 4 / 2));
  CHECK(of(cylinder(2, 3)).inertia.z.z == Approx(12 * pi * (3 * 4 + 9) / 12));
  CHECK(of(capsule(1, 2)).mass == Approx(2 * pi + 4 * pi / 3));
  CHECK(of(capsule(1, 2)).inertia.y.y == Approx(2 * pi * 7 / 12 + 4 * pi / 3 * 2.15));

  const MassProperties square_hull = of(prism(4, std::sqrt(2.0), 1));
  CHECK(square_hull.mass == Approx(4));
  CHECK(square_hull.inertia.x.x == Approx(4.0 * 8 / 12));
  CHECK(square_hull.inertia.y.y == Approx(4.0 * 5 / 12));
}

}  // namespace pitwall::test
