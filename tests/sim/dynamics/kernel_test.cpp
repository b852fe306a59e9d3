#include <memory>

#include "sim/dynamics/contact_rows.hpp"
#include "sim/dynamics/kernels.hpp"

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

using Numbers = std::vector<float>;

/// Points whose K is `shared^2` everywhere, plus `own^2` on the diagonal.
struct Lane {
  Numbers speeds;
  float shared = 1;
  Numbers own{1, 1, 1, 1};
  Numbers approach{1, 1, 1, 1};
};

struct Bench {
  ContactPass pass = ContactPass::relax;
  int policy = 1;
  float softness = 0;
  const Kernels* kernels = &baseline_kernels;
  float rebound = 0;
  float compression = 0;  ///< The energy that the manifold took before its bounce.

  /// The impulses of lane number `wanted`.
  [[nodiscard]] Numbers solve(const std::vector<Lane>& lanes, int wanted = 0) const {
    const auto batch = std::make_unique<ContactBatch>();
    std::vector<Four> velocities(3 * lanes.size());
    for (const Lane& lane : lanes) {
      const int at = batch->lanes++;
      const std::uint32_t body = 3 * at;
      batch->side[0][at] = {.body = body, .wheel = body + 2};
      batch->points.lane[at] = static_cast<float>(lane.speeds.size());
      batch->sharers.lane[at] = 1;
      batch->many_points = batch->many_points || lane.speeds.size() > 2;
      for (std::size_t i = 0; i < lane.speeds.size(); ++i) {
        batch->normal[i].at[0].lane[at] = lane.shared;
        batch->normal[i].at[1 + i].lane[at] = lane.own[i];
        velocities[body + (1 + i) / 4][(1 + i) % 4] = lane.speeds[i] / lane.own[i];
        batch->approach[i].lane[at] = lane.approach[i];
        batch->rebound[i].lane[at] = rebound;
      }
      batch->compression.lane[at] = compression;
      batch->restitution.lane[at] = 0.5F;
    }
    for (int at = 0; at < batch->lanes; ++at) {
      ContactRows<1, side_size, 4>(*batch, at).find_effective_masses();
      if (pass != ContactPass::biased) continue;
      for (Column& point : batch->softness) point.lane[at] = softness * batch->mean_k.lane[at];
    }
    kernels->contact(
        *batch, {pass, policy, (1U << batch->lanes) - 1, velocities.data(), velocities.data()});
    Numbers impulses;
    for (std::size_t i = 0; i < lanes[wanted].speeds.size(); ++i) {
      impulses.push_back(
          (pass == ContactPass::restitution ? batch->bounce : batch->total.normal)[i].lane[wanted]);
    }
    return impulses;
  }
};

auto near(const Numbers& expected, float tolerance = 1e-5F) {
  return Catch::Approx(expected).margin(tolerance);
}

}  // namespace

TEST_CASE("Two points take the first of the four candidates that holds, in every pass") {
  const Bench bench{GENERATE(ContactPass::biased, ContactPass::relax, ContactPass::restitution)};
  // K is 2 on the diagonal and 1 off it.
  CHECK_THAT(bench.solve({{{-3, -3}}}), near({1, 1}));
  CHECK_THAT(bench.solve({{{-4, -5}}}), near({1, 2}));
  CHECK_THAT(bench.solve({{{-4, -1}}}), near({2, 0}));
  CHECK_THAT(bench.solve({{{-1, -4}}}), near({0, 2}));
  CHECK_THAT(bench.solve({{{1, 2}}}), near({0, 0}));
}

TEST_CASE("Policy 0 gives the first point more than its share, in every pass") {
  const Bench bench{GENERATE(ContactPass::biased, ContactPass::relax, ContactPass::restitution), 0};
  CHECK_THAT(bench.solve({{{-3, -3}}}), near({1.5, 0.75}));
  CHECK_THAT(bench.solve({{{-4, -4, -4}}}), near({2, 1, 0.5}));
}

TEST_CASE("Two points are solved one by one when the determinant is at most a hundredth") {
  const Bench bench{GENERATE(ContactPass::biased, ContactPass::relax, ContactPass::restitution)};
  // The determinant over k11 k22 is 1 - 1 / (1 + own^2)^2, which is 0.01 at own = 0.07098.
  const auto solve = [&](float own) { return bench.solve({{{-1, -1}, 1, {own, own}}}); };
  CHECK_THAT(solve(0.0712F), near({0.49874F, 0.49874F}, 1e-4F));
  CHECK_THAT(solve(0.0708F), near({0.99501F, 0.00496F}, 1e-4F));
}

TEST_CASE("Softness is on the diagonal, and counts toward the determinant") {
  const Bench bench{ContactPass::biased, 1, 0.5F};
  // The mean K is 2, so the diagonal is 3.
  CHECK_THAT(bench.solve({{{-4, -4}, 1, {1, 1}, {0, 0}}}), near({1, 1}));
  CHECK_THAT(bench.solve({{{-1, -1}, 1, {0.001F, 0.001F}, {0, 0}}}), near({0.4F, 0.4F}));
}

TEST_CASE("Three and four points take the mean of a forward and a backward sweep") {
  const Bench bench{GENERATE(ContactPass::biased, ContactPass::relax, ContactPass::restitution)};
  CHECK_THAT(bench.solve({{{-4, -4, -4}}}), near({1.25, 1, 1.25}));
  CHECK_THAT(bench.solve({{{-4, -4, -4, -4}}}), near({1.125, 0.75, 0.75, 1.125}));
}

TEST_CASE("Reversing a manifold of three or four points reverses its impulses") {
  const Bench bench{GENERATE(ContactPass::biased, ContactPass::relax, ContactPass::restitution)};
  Dice dice(4);
  for (int trial = 0; trial < 100; ++trial) {
    Lane lane{.own = {}};
    for (int i = 0; i < 3 + trial % 2; ++i) {
      lane.speeds.push_back(static_cast<float>(dice.between(-3, 1)));
      lane.own.push_back(static_cast<float>(dice.between(0.2, 2)));
    }
    Numbers forward = bench.solve({lane});
    std::ranges::reverse(lane.speeds);
    std::ranges::reverse(lane.own);
    std::ranges::reverse(forward);
    CHECK(bench.solve({lane}) == forward);
  }
}

TEST_CASE("In the restitution pass only the points that bounce are active") {
  const Bench bench{ContactPass::restitution};
  const Numbers own{1, 1, 1, 1};
  CHECK_THAT(bench.solve({{{-3, -3}, 1, own, {0, 1}}}), near({0, 1.5}));
  CHECK_THAT(bench.solve({{{-9, -4, -9, -5}, 1, own, {0, 1, 0, 1}}}), near({0, 1, 0, 2}));
  CHECK_THAT(bench.solve({{{-4, -9, -4, -4}, 1, own, {1, 0, 1, 1}}}), near({1.25, 0, 1, 1.25}));
}

TEST_CASE("A manifold gives back no more than its restitution squared times the energy it took") {
  Bench bench{.pass = ContactPass::restitution, .rebound = 3, .compression = 12};
  // Two impulses of 1 that reach a speed of 3 give 3 J, which is a quarter of 12.
  CHECK_THAT(bench.solve({{{0, 0}}}), near({1, 1}));
  bench.compression = 3;
  CHECK_THAT(bench.solve({{{0, 0}}}), near({0.5, 0.5}));
}

TEST_CASE("A lane is unchanged by its place, its neighbours and the width of the vector") {
  Bench bench{GENERATE(ContactPass::biased, ContactPass::relax, ContactPass::restitution),
              GENERATE(0, 1), 0.05F};
  Dice dice(5);
  std::vector widths{&scalar_kernels, &baseline_kernels};
#if defined(__x86_64__)
  if (simd_name(Simd::best) == "avx2") widths.push_back(&avx2_kernels);
#endif
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Lane> lanes(lane_count);
    for (Lane& lane : lanes) {
      for (int i = dice.below(5); i-- > 0;) {
        lane.speeds.push_back(static_cast<float>(dice.between(-3, 1)));
        lane.own[i] = static_cast<float>(dice.between(0.01, 0.3));
        lane.approach[i] = static_cast<float>(dice.between(0, 0.4));
      }
    }
    for (int index = 0; index < lane_count; ++index) {
      bench.kernels = &scalar_kernels;
      const Numbers alone = bench.solve({lanes[index]});
      for (const Kernels* kernels : widths) {
        bench.kernels = kernels;
        CHECK(bench.solve(lanes, index) == alone);
      }
    }
  }
}

}  // namespace pitwall::test
