// The rules alone, on cars that are moved by hand.
#include <algorithm>

#include "sim/race/grid.hpp"
#include "sim/race/racer.hpp"
#include "tests/sim/race/fixtures.hpp"

namespace pitwall::testing {
namespace {

using Kind = RaceEvent::Kind;

std::vector<Standing> ranked(std::span<const Racer> racers, const Checkpoints& checkpoints) {
  std::vector<Standing> standings;
  standings.reserve(racers.size());
  for (const Racer& racer : racers) {
    standings.push_back(racer.standing(static_cast<std::uint8_t>(standings.size()), checkpoints));
  }
  rank_round(standings);
  return standings;
}

struct Puppet {
  Puppet(const TrackSpec& track, std::uint32_t laps, double start = 0)
      : route(must(Route::build(track))), checkpoints(route, laps), distance(start) {
    racer.put_down(checkpoints.put_down({0, start}, place()));
  }

  [[nodiscard]] Vec3 place() const {
    const double lap = route.length();
    const double within = route.closed() ? distance - lap * std::floor(distance / lap) : distance;
    const Section road = route.at(within);
    return road.centre + road.forward * (within - road.distance) + offset;
  }

  void frame() {
    if (const auto ruling = racer.judge(checkpoints, {place(), up}, clock++, {})) {
      rulings.push_back(*ruling);
    }
  }

  void drive_to(double goal, double speed = 3) {
    while (distance != goal && racer.on_course()) {
      const double step = speed / frames_per_second;
      distance = std::clamp(goal, distance - step, distance + step);
      frame();
    }
  }

  Route route;
  Checkpoints checkpoints;
  Racer racer;
  double distance;
  Vec3 offset{0, 0.02, 0};
  Vec3 up{0, 1, 0};
  std::uint32_t clock = 0;
  std::vector<Kind> rulings;
};

TEST_CASE("Starting before, on or past the line gives the same lap count") {
  Puppet car(ring_track(3), 2, GENERATE(-0.001, 0.0, 0.001));
  const double lap = car.route.length();
  car.drive_to(lap - 0.01);
  CHECK(car.rulings.empty());
  car.drive_to(2 * lap - 0.01);
  CHECK(car.rulings == std::vector{Kind::lap});
  car.drive_to(2 * lap + 0.01);
  CHECK(car.rulings == std::vector{Kind::lap, Kind::finish});
}

TEST_CASE("Rolling back over the line and crossing it again gains no lap or rank") {
  Puppet car(ring_track(3), 2);
  const double lap = car.route.length();
  car.drive_to(lap + 0.1);
  const Racer first_time = car.racer;
  car.drive_to(lap - 0.4);
  CHECK(car.racer.progress.distance == Approx(lap - 0.4).margin(0.005));
  car.drive_to(lap + 0.1);
  CHECK(car.rulings == std::vector{Kind::lap});
  const auto standings = ranked(std::array{first_time, car.racer}, car.checkpoints);
  CHECK(standings[0].rank == 1);
  CHECK(standings[1].rank == 1);
  CHECK(standings[1].laps == 1);
}

TEST_CASE("Checkpoints count at 20 m/s, even two in one frame") {
  Puppet car(ring_track(GENERATE(0.6, 6.0)), 1);
  car.drive_to(car.route.length() + 0.5, 20);
  CHECK(car.rulings == std::vector{Kind::finish});
  CHECK(car.racer.time_s == Approx(car.route.length() / 20).margin(0.001));
}

TEST_CASE("A short cut across the infield does not finish the lap") {
  Puppet car(ring_track(6), 1);
  car.drive_to(3);
  car.distance = car.route.length() - 1;
  car.frame();
  car.drive_to(car.route.length() + 1);
  CHECK(car.racer.status == RacerStatus::running);
  CHECK(car.racer.best_checkpoint <= 2);
}

TEST_CASE("Passing beside a checkpoint does not count, and jumping through it does") {
  const auto [offset, counts] =
      GENERATE(table<Vec3, bool>({{{0.7, 0, 0}, false}, {{0, 2, 0}, true}}));
  Puppet car(straight_track(6), 1);
  car.offset = offset;
  car.drive_to(6.5);
  CHECK((car.racer.status == RacerStatus::finished) == counts);
}

TEST_CASE("A finish is timed within its frame, and each respawn adds 2 s") {
  Puppet car(straight_track(10), 1);
  car.racer.respawns = GENERATE(0, 2);
  car.drive_to(11, 7);
  CHECK(car.racer.time_s == Approx(1.429 + 2 * car.racer.respawns).margin(1e-9));
}

TEST_CASE("A car that falls, lies on its roof, goes backwards or stands still must respawn") {
  Puppet car(straight_track(20), 1);
  car.drive_to(5);
  const auto wait = [&] {
    const std::uint32_t start = car.clock;
    while (car.racer.on_course() && car.clock < 1000) car.frame();
    return car.clock - start;
  };
  SECTION("falls") {
    car.offset.y = -1.01;
    CHECK(wait() == 1);
    CHECK(car.rulings == std::vector{Kind::fell});
  }
  SECTION("on its roof") {
    car.up = {0, -1, 0};
    CHECK(wait() == 60);
    CHECK(car.rulings == std::vector{Kind::upturned});
  }
  SECTION("backwards") {
    car.drive_to(0);
    CHECK(car.distance == Approx(4).margin(0.16));
    CHECK(car.rulings == std::vector{Kind::wrong_way});
  }
  SECTION("still") {
    CHECK(wait() == Approx(180).margin(2));
    CHECK(car.rulings == std::vector{Kind::stuck});
  }
  CHECK(car.racer.respawns == 1);
  CHECK(car.checkpoints.last_passed(car.racer.progress) == Approx(4));
}

TEST_CASE("A road that runs downhill is no fall") {
  Puppet car(track_through({{}, {0, -4, -8}, {0, -12, -16}}, false), 1);
  car.drive_to(car.route.length() + 0.5);
  CHECK(car.rulings == std::vector{Kind::finish});
}

TEST_CASE("Finishers rank by time, then runners by progress, then those who quit, and ties share") {
  const Checkpoints checkpoints(must(Route::build(straight_track(10))), 1);
  const auto racer = [](RacerStatus status, double figure) {
    return Racer{.status = status, .progress = {.distance = figure}, .time_s = figure};
  };
  const std::array racers{racer(RacerStatus::quit, 9),       racer(RacerStatus::running, 2),
                          racer(RacerStatus::finished, 5.5), racer(RacerStatus::running, 3),
                          racer(RacerStatus::finished, 5.5), racer(RacerStatus::finished, 5.499)};
  std::vector<std::pair<int, int>> seats_and_ranks;
  for (const Standing& standing : ranked(racers, checkpoints)) {
    seats_and_ranks.emplace_back(standing.seat, standing.rank);
  }
  CHECK(seats_and_ranks ==
        std::vector<std::pair<int, int>>{{0, 6}, {1, 5}, {2, 2}, {3, 4}, {4, 2}, {5, 1}});
}

TEST_CASE("Over many seeds every seat takes every slot about equally often") {
  std::array<int, 64> draws{};
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    const std::vector<std::uint8_t> grid = draw_grid(8, seed);
    for (std::size_t slot = 0; slot < 8; ++slot) ++draws.at(8 * slot + grid.at(slot));
  }
  // 500 are expected, with a standard deviation of 21.
  CHECK(std::ranges::min(draws) > 415);
  CHECK(std::ranges::max(draws) < 585);
}

}  // namespace
}  // namespace pitwall::testing
