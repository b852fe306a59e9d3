#include "sim/race/route.hpp"
#include "tests/scenes/inputs.hpp"
#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {
namespace {

/// The real car at rest, just past the line.
SceneSpec standing_start(const TrackSpec& track = real_course()) {
  SceneSpec scene{.frames = 10 * frames_per_second, .track = track};
  scene.world.cars.push_back({"a", real_car(), {{0, 0.013, -0.1}, {}}});
  return scene;
}

/// Until the car crosses the line in its own lane again, timed within the frame. Infinite if it
/// leaves the course.
double one_lap_seconds(const SceneSpec& scene) {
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
  return INFINITY;
}

/// The median of starts 1 mm apart. The car jumps off the real course's bridge, and its landing
/// magnifies any difference: such a shift can change one lap by 0.7%, or throw the car out.
double lap_seconds(SceneSpec scene) {
  std::array<double, 7> laps{};
  for (double& lap : laps) {
    lap = one_lap_seconds(scene);
    Pose& pose = scene.world.cars[0].pose;
    pose.position = pose * Vec3{0, 0, -0.001};
  }
  std::ranges::sort(laps);
  const double median = laps[laps.size() / 2];
  REQUIRE(std::isfinite(median));
  return median;
}

double percent_apart(double value, double reference) {
  return 100 * std::abs(value / reference - 1);
}

SceneSpec turned(SceneSpec scene, double degrees) {
  const Quat turn = heading_deg(degrees);
  for (RoutePoint& point : scene.track.value().route) point.position = rotate(turn, point.position);
  scene.world.cars[0].pose = Pose{{}, turn} * scene.world.cars[0].pose;
  return scene;
}

SceneSpec mirrored(SceneSpec scene) {
  for (RoutePoint& point : scene.track.value().route) {
    point.position.x = -point.position.x;
    point.bank = -point.bank;
  }
  return scene;
}

/// The most that turning or mirroring the course changes the lap, in per cent.
double spread_by_orientation(const SceneSpec& scene) {
  const double lap = lap_seconds(scene);
  double most = percent_apart(lap_seconds(mirrored(scene)), lap);
  for (const double degrees : {37.0, 90.0, 200.0}) {
    most = std::max(most, percent_apart(lap_seconds(turned(scene, degrees)), lap));
  }
  return most;
}

}  // namespace

TEST_CASE("A powered lap of the real course is within a hundredth of one at 64 substeps",
          "[figure]") {
  SceneSpec fine = standing_start();
  fine.world.config.substeps = 64;
  figure("Real course: lap time against 64 substeps, %",
         percent_apart(lap_seconds(standing_start()), lap_seconds(fine)), 1);
}

TEST_CASE("Turning or mirroring a real course hardly changes its lap", "[figure]") {
  const TrackSpec oval = required(load_track(input_path("real-oval.track.json")));
  figure("Real oval, turned or mirrored: change in lap time, %",
         spread_by_orientation(standing_start(oval)), 0.05);
  figure("Real course, turned or mirrored: change in lap time, %",
         spread_by_orientation(standing_start()), 1);
}

}  // namespace pitwall::test
