// A car earns the road that it drove and no more, on routes that branch, overlap or have gaps.
#include <algorithm>
#include <array>

#include "sim/race/racer.hpp"
#include "tests/sim/race/fixtures.hpp"

namespace pitwall::testing {
namespace {

using Kind = RaceEvent::Kind;

/// A car that is moved by hand along one way, at a fixed height over it.
struct Walker {
  Walker(const TrackSpec& track, RoadPlace start, std::span<const RoadPlace> declared = {})
      : route(must(Route::build(track))), checkpoints(route, 1, declared) {
    racer.put_down(checkpoints.put_down(start, road_at(route, start.way, start.distance).centre));
  }

  void move_to(Vec3 place) {
    if (const auto ruling = racer.judge(checkpoints, {place}, 0, {})) rulings.push_back(*ruling);
  }

  void walk(std::size_t way, double from, double to, double speed, double height = 0.02) {
    const double step = speed / frames_per_second;
    while (from != to && racer.on_course()) {
      from = std::clamp(to, from - step, from + step);
      const Section road = route.way(way).at(from);
      move_to(road.centre + road.forward * (from - road.distance) + road.up * height);
    }
  }

  Route route;
  Checkpoints checkpoints;
  Racer racer;
  std::vector<Kind> rulings;
};

/// A straight whose branch leaves it after 2 m, and rejoins it 2 m before its end.
TrackSpec straight_with_branch(double length, const std::vector<Vec3>& branch) {
  TrackSpec track =
      track_through({{0, 0, 0}, {0, 0, -2}, {0, 0, 2 - length}, {0, 0, -length}}, false);
  track.branches = {{"side", 1, 2, track_through(branch, false).route}};
  return track;
}

TEST_CASE("A car that falls off behind the start line has not driven to it") {
  Walker car(ring_track(6), {0, -5});
  car.move_to(car.racer.progress.place - Vec3{0, 2, 0});
  CHECK(car.rulings == std::vector{Kind::fell});
  CHECK(car.racer.driven == Approx(-5).margin(0.01));
}

TEST_CASE("A car on a spiral does not finish as it passes over the line") {
  std::vector<Vec3> spiral;
  for (int i = 0; i <= 36; ++i)
    spiral.push_back({3 * std::cos(i * pi / 12), -0.02 * i, -3 * std::sin(i * pi / 12)});
  const std::array<RoadPlace, 1> declared{{{0, 1}}};
  Walker car(track_through(spiral, false), {}, declared);
  const double end = car.route.length();
  car.walk(0, 0, end - 0.1, 3);
  CHECK(car.rulings.empty());
  car.walk(0, end - 0.1, end + 0.1, 3);
  CHECK(car.rulings == std::vector{Kind::finish});
}

TEST_CASE("Headway and reversing on a branch are measured in the branch's own metres") {
  Walker car(straight_with_branch(6, {{1, 0, -6}, {8, 0, -8}, {12, 0, -3}, {8, 0, 2}, {1, 0, 0}}),
             {1, 3});
  const double middle = car.route.way(1).length() / 2;
  car.walk(1, middle, middle + 2, 0.3);
  car.walk(1, middle + 2, middle + 1.1, 3);
  CHECK(car.rulings.empty());
  car.walk(1, middle + 1.1, middle + 0.9, 3);
  CHECK(car.rulings == std::vector{Kind::wrong_way});
}

TEST_CASE("A car may take a branch in the middle of a jump") {
  Walker car(straight_with_branch(20, {{2, 0, -8}, {2, 0, -12}}), {0, 2});
  car.walk(1, 0, 8, 3, GENERATE(0.02, 1.5));
  CHECK(car.rulings.empty());
  CHECK(car.racer.progress.way == 1);
}

TEST_CASE("A car that clears a gap and hits a wall is not lifted over the wall") {
  TrackSpec track =
      track_through({{0, 0, 0}, {0, 0, -3}, {0, -0.03, -3.12}, {0, -0.03, -10}}, false);
  track.route[1].gap = true;
  track.bodies = {{.name = "wall",
                   .pose = {{0, 0.2, -6.5}},
                   .shapes = {{{}, Box{{1, 0.6, 0.1}}}},
                   .material = track.route[0].wall,
                   .fixed = true}};
  track.respawns = {{0, -0.03, -7.5}};
  track.grid = {{0, 0, -0.2}};
  Race race = must(Race::create({.track = track, .cars = {sound_car()}}));
  while (!race.over() && std::ranges::none_of(race.events(), is_mishap, &RaceEvent::kind))
    race.step({});
  while (!race.over() && !race.on_course(0)) race.step({});
  REQUIRE_FALSE(race.over());
  const double along = -race.world().car(0).pose.position.z;
  CHECK(along > 3.12);
  CHECK(along < 6.5);
}

}  // namespace
}  // namespace pitwall::testing
