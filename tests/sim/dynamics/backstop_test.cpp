#include "sim/dynamics/backstop.hpp"

#include <array>
#include <memory>

#include <catch2/catch.hpp>

namespace pitwall::test {
namespace {

constexpr double hub_mass = 0.2;
constexpr double limb_mass = 0.01;

Articulation rising_body(double mass, double height, double speed) {
  Articulation body;
  body.model = std::make_shared<Model>(Model{.primary = {mass, {}, diagonal({1e-5, 1e-5, 1e-5})},
                                             .colliders = {Collider{}},
                                             .mass = mass});
  body.movement.position = {0, height, 0};
  body.movement.velocity = {0, speed, 0};
  body.path.step = 1e-3;
  body.refresh();
  return body;
}

/// The upward speeds of a hub and of the limb below it, which is as deep in the road as it may go.
std::array<double, 2> held_speeds(double hub_speed, double limb_speed) {
  std::array bodies{rising_body(hub_mass, 0.05, hub_speed), rising_body(limb_mass, 0, limb_speed)};
  Manifold contact;
  contact.owner = 1;
  contact.count = 1;
  std::vector<ContactBatch> batches(1);
  batches[0].lanes = 1;
  batches[0].manifold[0] = &contact;
  batches[0].gap[0].lane[0] = static_cast<float>(-physics.backstop_depth);
  set_lane(batches[0].normal_axis, 0, {0, 1, 0});
  StepCounters counters;
  Backstop().hold(std::array{0, 1}, bodies, batches, counters);
  return {bodies[0].movement.velocity.y, bodies[1].movement.velocity.y};
}

}  // namespace

TEST_CASE("The backstop stops a mechanism that sinks as one body") {
  for (const double speed : held_speeds(-5, -5)) CHECK(speed == Approx(0).margin(1e-6));
}

TEST_CASE("The backstop makes no energy when only a limb swings into the road") {
  const auto [hub, limb] = held_speeds(0, -5);
  CHECK(hub * hub_mass + limb * limb_mass == Approx(0).margin(1e-6));
  CHECK(hub * hub * hub_mass + limb * limb * limb_mass < 5 * 5 * limb_mass);
}

}  // namespace pitwall::test
