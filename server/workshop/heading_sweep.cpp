#include "server/workshop/heading_sweep.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <numeric>

#include "server/base/failure.hpp"

namespace pitwall::cli {
namespace {

/// The angle of the right-handed turn about +Y in a rotation, whatever tilt comes with it.
double turn_about_vertical(Quat rotation) {
  const double sign = rotation.w < 0 ? -1 : 1;
  return 2 * arctangent(sign * rotation.y, sign * rotation.w);
}

BodySpec* first_moving_body(WorldSpec& world) {
  const auto found = std::ranges::find(world.bodies, false, &BodySpec::fixed);
  return found == world.bodies.end() ? nullptr : &*found;
}

void face_heading(WorldSpec& world, double heading) {
  const auto turn = [&](Pose& pose, std::initializer_list<Vec3*> vectors) {
    const Quat by = rotation_by({0, heading - turn_about_vertical(pose.rotation), 0});
    pose.rotation = normalized(by * pose.rotation);
    for (Vec3* vector : vectors) *vector = rotate(by, *vector);
  };
  if (!world.cars.empty()) {
    turn(world.cars[0].pose, {&world.cars[0].velocity});
  } else {
    BodySpec& body = *first_moving_body(world);
    turn(body.pose, {&body.velocity, &body.spin});
  }
}

/// Summed frame by frame, so that whole turns count.
double yaw_over_scene(const NamedScene& scene, const std::string& subject, Simd simd) {
  Lab lab = scene.build(simd);
  const auto attitude = [&] {
    if (!scene.spec.world.cars.empty()) return lab.world().car(0).pose.rotation;
    const std::vector<BodyState> bodies = lab.world().bodies();
    return std::ranges::find(bodies, subject, &BodyState::name)->pose.rotation;
  };
  const Quat to_start = inverse(attitude());
  double yaw = 0;
  while (lab.frame() < scene.spec.frames) {
    lab.step();
    yaw += std::remainder(turn_about_vertical(attitude() * to_start) - yaw, 2 * pi);
  }
  return yaw;
}

}  // namespace

double YawSeries::heading_deg(std::size_t index) const {
  return 360 * static_cast<double>(index) / static_cast<double>(yaw_deg.size());
}

double YawSeries::first_harmonic_deg() const {
  Vec3 sum;
  for (std::size_t i = 0; i < yaw_deg.size(); ++i) {
    const double heading = radians(heading_deg(i));
    sum += Vec3{cosine(heading), sine(heading), 0} * yaw_deg[i];
  }
  return 2 * length(sum) / static_cast<double>(yaw_deg.size());
}

double YawSeries::mean_deg() const {
  return std::accumulate(yaw_deg.begin(), yaw_deg.end(), 0.0) / static_cast<double>(yaw_deg.size());
}

double YawSeries::largest_deg() const {
  const auto [least, most] = std::ranges::minmax(yaw_deg);
  return std::max(std::abs(least), std::abs(most));
}

HeadingSweep HeadingSweep::run(const NamedScene& scene, std::size_t headings, Simd simd,
                               std::size_t threads) {
  WorldSpec world = scene.spec.world;
  if (world.cars.empty() && first_moving_body(world) == nullptr) {
    throw Failure(scene.name + ": has no car or moving body to turn");
  }
  HeadingSweep sweep{world.cars.empty() ? first_moving_body(world)->name : world.cars[0].name,
                     scene.spec.frames};
  for (YawSeries& series : sweep.by_policy) series.yaw_deg.resize(headings);

  const std::size_t runs = sweep.by_policy.size() * headings;
  std::atomic<std::size_t> next_run = 0;
  const auto work = [&] {
    for (std::size_t run = next_run++; run < runs; run = next_run++) {
      YawSeries& series = sweep.by_policy[run / headings];
      NamedScene turned = scene;
      turned.spec.world.config.contact_normal_order_policy = static_cast<int>(run / headings);
      face_heading(turned.spec.world, radians(series.heading_deg(run % headings)));
      series.yaw_deg[run % headings] = degrees(yaw_over_scene(turned, sweep.subject, simd));
    }
  };
  std::vector<std::future<void>> workers(std::min(threads, runs));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  return sweep;
}

}  // namespace pitwall::cli
