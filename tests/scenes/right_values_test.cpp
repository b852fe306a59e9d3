// Scenes whose outcome is known without the solver: from a law, or from a much finer step.
#include <numeric>

#include "tests/scenes/inputs.hpp"
#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

/// The state of a body on every frame, from the first step on.
std::vector<BodyState> trace_of(const SceneSpec& scene, std::string_view body) {
  std::vector<BodyState> trace;
  for (Lab lab = required(Lab::create(scene)); lab.frame() < scene.frames;) {
    lab.step();
    trace.push_back(state_of(lab.world(), body));
    trace.back().name = body;
  }
  return trace;
}

std::vector<double> car_speeds(const SceneSpec& scene) {
  std::vector<double> speeds;
  for (const BodyState& state : trace_of(scene, "a/chassis")) {
    speeds.push_back(length(state.velocity));
  }
  return speeds;
}

}  // namespace

TEST_CASE("A crash behind a fence leaves a passing car as it would be alone", "[figure]") {
  const std::vector<double> alone = car_speeds(input_scene("bystander-alone"));
  const SceneSpec fenced = input_scene("bystander-fence");
  const std::vector<double> beside = car_speeds(fenced);
  Worst change;
  for (std::size_t frame = 0; frame < alone.size(); ++frame) {
    change.add(beside.at(frame) - alone[frame]);
  }
  figure("Bystander: change in speed from a crash behind a fence, mm/s", change * 1e3, 0.5);
  CHECK(beside.back() == Approx(5.916).margin(0.001));
  // The other car did crash.
  CHECK(length(trace_of(fenced, "b/chassis").back().velocity) < 6);
}

TEST_CASE("A car keeps its speed round a frictionless ring and never gains any", "[figure]") {
  const std::vector<double> speeds = car_speeds(input_scene("ring-frictionless"));
  figure("Frictionless ring: lost of 9 m/s in a second, m/s", 9 - speeds.back(), 0.25);
  CHECK(std::ranges::max(speeds) <= 9);
}

TEST_CASE("A block that friction holds on a turntable stays at its radius", "[figure]") {
  Worst drift;
  for (const BodyState& block : trace_of(input_scene("turntable"), "block")) {
    drift.add(std::hypot(block.pose.position.x, block.pose.position.z) - 0.2);
  }
  figure("Turntable: drift from a radius of 200 mm in 10 s, mm", drift * 1e3, 0.5);
}

TEST_CASE("A block rests on a plate of a hundredth of its mass", "[figure]") {
  Worst sink;
  for (const BodyState& block : trace_of(input_scene("heavy-on-light-100"), "h")) {
    sink.add(0.017 - block.pose.position.y);
  }
  figure("100 g on a plate of 1 g: deepest sink, mm", sink * 1e3, 0.1);
}

TEST_CASE("A car's speed is within a hundredth of that at 64 substeps", "[figure]") {
  const std::string name = GENERATE("ring-frictionless", "corner-faster", "bystander-fence");
  SceneSpec scene = input_scene(name);
  const std::vector<double> usual = car_speeds(scene);
  scene.world.config.substeps = 64;
  const std::vector<double> fine = car_speeds(scene);
  const auto sum = [](const std::vector<double>& all) {
    return std::reduce(all.begin(), all.end());
  };
  figure("Scene " + name + ": last speed against 64 substeps, %",
         100 * std::abs(usual.back() / fine.back() - 1), 1);
  figure("Scene " + name + ": distance against 64 substeps, %",
         100 * std::abs(sum(usual) / sum(fine) - 1), 1);
}

}  // namespace pitwall::test
