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

bool is_loose(const BodySpec& body) { return !body.fixed && !body.path; }

/// The first car, or else the first loose body.
std::string sweep_subject(const NamedScene& scene) {
  const WorldSpec& world = scene.spec.world;
  if (!world.cars.empty()) return world.cars[0].name;
  const auto body = std::ranges::find_if(world.bodies, is_loose);
  if (body == world.bodies.end()) throw Failure(scene.name + ": has no car or moving body to turn");
  return body->name;
}

/// Turns a car or a body, with all that is jointed to it and the places at which they are held.
class Turner {
 public:
  Turner(NamedScene& scene, const std::string& subject, double heading)
      : scene_(scene), world_(scene.spec.world) {
    const Pose pose = world_.cars.empty() ? find_body(subject)->pose : world_.cars[0].pose;
    pivot_ = pose.position;
    by_ = rotation_by({0, heading - turn_about_vertical(pose.rotation), 0});
    names_.push_back(subject);
  }

  void turn_all() {
    for (std::size_t next = 0; next < names_.size(); ++next) {
      const std::string name = names_[next];
      turn(name);
      for (JointSpec& joint : world_.joints) {
        if (owner(joint.a) == name) follow(joint.b, joint.frame_b);
        if (owner(joint.b) == name) follow(joint.a, joint.frame_a);
      }
    }
  }

 private:
  BodySpec* find_body(const std::string& name) {
    const auto found = std::ranges::find(world_.bodies, name, &BodySpec::name);
    return found == world_.bodies.end() ? nullptr : &*found;
  }

  /// A joint names a car as `CAR/CHASSIS`.
  [[nodiscard]] std::string owner(const std::string& end) const {
    for (const CarPlacement& car : world_.cars) {
      if (end.starts_with(car.name + "/")) return car.name;
    }
    return end;
  }

  [[nodiscard]] Pose turned(const Pose& pose) const {
    return {pivot_ + rotate(by_, pose.position - pivot_), normalized(by_ * pose.rotation)};
  }

  void turn(const std::string& name) {
    const auto car = std::ranges::find(world_.cars, name, &CarPlacement::name);
    if (car != world_.cars.end()) {
      car->pose = turned(car->pose);
      car->velocity = rotate(by_, car->velocity);
    } else {
      BodySpec& body = *find_body(name);
      body.pose = turned(body.pose);
      body.velocity = rotate(by_, body.velocity);
      body.spin = rotate(by_, body.spin);
    }
  }

  /// To the other end of a joint.
  void follow(const std::string& end, Pose& frame) {
    const BodySpec* body = find_body(end);
    if (end == "world") {
      frame = turned(frame);
    } else if (body != nullptr && body->fixed) {
      frame = inverse(body->pose) * turned(body->pose * frame);
    } else if (owner(end) != end || (body != nullptr && is_loose(*body))) {
      if (std::ranges::count(names_, owner(end)) == 0) names_.push_back(owner(end));
    } else {
      throw Failure(scene_.name + ": \"" + names_[0] +
                    "\" cannot be turned, since it is jointed to \"" + end +
                    "\", which is not a loose or fixed body of the scene");
    }
  }

  const NamedScene& scene_;
  WorldSpec& world_;
  Vec3 pivot_;
  Quat by_;
  std::vector<std::string> names_;  ///< Of the cars and bodies that turn.
};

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
  HeadingSweep sweep{sweep_subject(scene), scene.spec.frames};
  for (YawSeries& series : sweep.by_policy) series.yaw_deg.resize(headings);

  const std::size_t runs = sweep.by_policy.size() * headings;
  std::atomic<std::size_t> next_run = 0;
  const auto work = [&] {
    for (std::size_t run = next_run++; run < runs; run = next_run++) {
      YawSeries& series = sweep.by_policy[run / headings];
      NamedScene turned = scene;
      turned.spec.world.config.contact_normal_order_policy = static_cast<int>(run / headings);
      Turner(turned, sweep.subject, radians(series.heading_deg(run % headings))).turn_all();
      series.yaw_deg[run % headings] = degrees(yaw_over_scene(turned, sweep.subject, simd));
    }
  };
  std::vector<std::future<void>> workers(std::min(threads, runs));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  return sweep;
}

}  // namespace pitwall::cli
