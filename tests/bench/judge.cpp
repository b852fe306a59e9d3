#include "tests/bench/judge.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall::bench {
namespace {

constexpr std::size_t pace_frames = std::size_t{2} * frames_per_second;
/// How far a car's middle may be outside the road, or under it.
constexpr double road_margin = 0.05;

}  // namespace

Judge::Judge(const FlatWorld& world, bool race) : world_(world), race_(race) {
  const std::span<const Section> sections = world.route().value().sections();
  for (const CarPlacement& car : world.spec().cars) {
    const auto nearest = std::ranges::min_element(
        sections.first(sections.size() - 1), {},
        [&](const Section& section) { return length(section.centre - car.pose.position); });
    cars_.push_back({.section = static_cast<std::size_t>(nearest - sections.begin())});
  }
}

/// Says whether the car is on the road.
bool Judge::follow(Progress& car, Vec3 position) const {
  const Route& route = *world_.route();
  const std::span<const Section> sections = route.sections();
  const auto past = [&](std::size_t i) {
    return dot(position - sections[i].centre, sections[i].forward);
  };
  while (car.section > 0 && past(car.section) < 0) --car.section;
  while (past(car.section + 1) > 0) {
    if (++car.section + 1 < sections.size()) continue;
    if (!route.closed()) return false;
    car.section = 0;
    car.laps_m += route.length();
  }
  const double distance = sections[car.section].distance + past(car.section);
  const Section road = route.at(std::clamp(distance, 0.0, route.length()));
  const Vec3 offset = position - road.centre;
  car.distances.push_back(car.laps_m + distance);
  return std::abs(dot(offset, road.right)) < road.width / 2 + road_margin &&
         dot(offset, road.up) > -road_margin;
}

bool Judge::keeps_pace(const Progress& car, double top_speed) const {
  // The first stretch is the standing start.
  if (!race_ || car.distances.size() < 2 * pace_frames) return true;
  const double covered = car.distances.back() - car.distances.rbegin()[pace_frames];
  return covered * frames_per_second / pace_frames > top_speed / 2;
}

/// The wheel is taken as a disc with no width.
double Judge::depth_of(const Progress& car, const Pose& pivot, double radius) const {
  const Route& route = *world_.route();
  const Vec3 centre = pivot.position;
  Section road = route.abreast(car.section, centre);
  // A wheel may be some facets from its car's middle, and each pass comes nearer.
  for (int pass = 0; pass < 3; ++pass) {
    const double distance = road.distance + road.ahead(centre);
    road =
        route.at(route.closed() ? std::fmod(distance + route.length(), route.length()) : distance);
  }
  const auto reach = [&](Vec3 direction) {
    return radius * length(cross(rotate(pivot.rotation, {1, 0, 0}), direction));
  };
  const double outside = std::abs(road.aside(centre)) - road.width / 2;
  const double above = road.above(centre);
  return std::max(outside < 0 ? reach(road.up) - above : 0,
                  above < road.wall_height ? outside + reach(road.right) : 0);
}

void Judge::watch(std::span<const Pose> poses) {
  for (std::size_t i = 0; i < cars_.size(); ++i) {
    Progress& car = cars_[i];
    if (car.lost) continue;
    const auto [chassis, top_speed] = world_.cars()[i];
    const Vec3 position = poses[chassis].position;
    const bool on_road = length(position) < 1e4 && follow(car, position);
    if (on_road && keeps_pace(car, top_speed)) continue;
    car.lost = true;
    losses_.push_back({i, static_cast<double>(hinge_gaps_.size()) / frames_per_second,
                       car.distances.empty() ? 0 : car.distances.back(), on_road});
  }
  double widest = 0;
  double deepest = 0;
  for (const auto& [chassis, wheel, in_chassis, in_wheel, radius] : world_.hinges()) {
    const Progress& car = cars_[world_.bodies()[chassis].car];
    if (car.lost) continue;
    if (radius > 0) deepest = std::max(deepest, depth_of(car, poses[wheel] * in_wheel, radius));
    widest = std::max(
        widest, length(poses[chassis] * in_chassis.position - poses[wheel] * in_wheel.position));
  }
  hinge_gaps_.push_back(widest);
  depths_.push_back(deepest);
}

double Judge::mean_speed() const {
  double covered = 0;
  for (const Progress& car : cars_) {
    if (!car.distances.empty()) covered += car.distances.back() - car.distances.front();
  }
  return covered * frames_per_second / static_cast<double>(cars_.size() * hinge_gaps_.size());
}

}  // namespace pitwall::bench
