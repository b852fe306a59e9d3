#include "sim/race/route.hpp"
#include "tests/scenes/inputs.hpp"
#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

/// The real car at rest, just past the real course's line.
SceneSpec standing_start() {
  SceneSpec scene{.frames = 20 * frames_per_second, .track = real_course()};
  scene.world.cars.push_back({"a", real_car(), {{0, 0.013, -0.1}, {}}});
  return scene;
}

/// Until the car crosses the line in its own lane again, timed within the frame.
double lap_seconds(const SceneSpec& scene) {
  const Section line = required(Route::build(scene.track.value())).at(0);
  Lab lab = required(Lab::create(scene));
  const auto from_line = [&] { return lab.world().car(0).pose.position - line.centre; };
  while (lab.frame() < scene.frames) {
    const double before = dot(from_line(), line.forward);
    lab.step();
    const double after = dot(from_line(), line.forward);
    if (before < 0 && after >= 0 && std::abs(dot(from_line(), line.right)) < line.width / 2) {
      return (lab.frame() - after / (after - before)) * frame_time;
    }
  }
  FAIL("the car did not finish its lap");
  return 0;
}

double percent_apart(double value, double reference) {
  return 100 * std::abs(value / reference - 1);
}

}  // namespace

TEST_CASE("A powered lap of the real course is within a hundredth of one at 64 substeps",
          "[figure]") {
  SceneSpec fine = standing_start();
  fine.world.config.substeps = 64;
  figure("Real course: lap time against 64 substeps, %",
         percent_apart(lap_seconds(standing_start()), lap_seconds(fine)), 1);
}

}  // namespace pitwall::test
