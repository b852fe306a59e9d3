#include <algorithm>

#include "tests/sim/race/fixtures.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

constexpr std::uint32_t green_light = 180;

Race race_on(const TrackSpec& track, std::size_t cars, std::uint32_t laps = 1) {
  return must(Race::create({.track = track, .cars = std::vector(cars, sound_car()), .laps = laps}));
}

double speed_of(const Race& race, std::uint8_t seat) {
  return length(race.world().car(race.grid_slot(seat)).velocity);
}

TEST_CASE("The grid is staggered past the line, on the road and facing along it") {
  const Race race = race_on(straight_track(10), 8);
  for (std::size_t slot = 0; slot < 8; ++slot) {
    const Pose pose = race.world().car(slot).pose;
    CHECK(pose.position.z == Approx(-3 + 0.4 * static_cast<double>(slot)));
    CHECK(pose.position.y == Approx(0.0165).margin(1e-6));
    CHECK(std::abs(pose.position.x) < 0.3);
    CHECK(rotate(pose.rotation, {0, 0, -1}).z == Approx(-1));
    if (slot > 0) CHECK(pose.position.x * race.world().car(slot - 1).pose.position.x < 0);
  }
}

TEST_CASE("Nothing moves and no skill works until the green light") {
  Race race = race_on(straight_track(10), 1);
  const Pose on_grid = race.world().car(0).pose;
  run_until(race, green_light - 1);
  CHECK_FALSE(race.started());
  race.step(std::array{Input{}});
  CHECK(race.started());
  CHECK(race.can_use(0, Skill::boost));
  CHECK(length(race.world().car(0).pose.position - on_grid.position) < 1e-9);
  run_until(race, green_light + 5);
  CHECK(speed_of(race, 0) > 0.1);
}

TEST_CASE("Two laps of a ring take as long as its outer wall at the car's top speed") {
  Race race = race_on(ring_track(4), 1, 2);
  CHECK(run_until(race) ==
        std::vector<RaceEvent>{{0, RaceEvent::Kind::lap}, {0, RaceEvent::Kind::finish}});
  const Standing result = race.standings().at(0);
  CHECK(result.laps == 2);
  CHECK(result.progress == 1);
  CHECK(result.time_s.value() == Approx(2 * 2 * pi * 4.35 / 3).epsilon(0.05));
  CHECK(*result.time_s == Approx((race.frame() - green_light - 0.5) / 60).margin(0.009));
}

TEST_CASE("A bend on a slope, whose facets twist, does not make a car hop") {
  constexpr double drop_per_radian = 0.14;
  std::vector<Vec3> helix;
  for (int i = 0; i <= 16; ++i) {
    const double angle = pi * i / 12;
    helix.push_back({4 * cosine(angle), -drop_per_radian * angle, -4 * sine(angle)});
  }
  Race race = race_on(track_through(helix, false), 1);
  run_until(race, green_light + 90);
  double highest = -1;
  while (race.frame() < green_light + 240) {
    race.step({});
    const Vec3 place = race.world().car(0).pose.position;
    REQUIRE(std::isfinite(place.y));
    highest = std::max(highest, place.y + drop_per_radian * arctangent(-place.z, place.x));
  }
  CHECK(highest == Approx(0.016).margin(0.0002));
}

TEST_CASE("The faster car wins from either slot") {
  Race race = must(Race::create({.track = straight_track(12),
                                 .cars = {sound_car(2), sound_car(3)},
                                 .seed = GENERATE(range<std::uint64_t>(0, 4))}));
  run_until(race);
  CHECK(race.standings()[0].seat == 1);
  CHECK(race.standings()[1].rank == 2);
  CHECK(race.standings()[1].status == RacerStatus::finished);
}

TEST_CASE("A boost gives a quarter more speed for a second, and is ready again after five") {
  Race race = race_on(straight_track(40), 1);
  run_until(race, 300);
  race.step(std::array{Input{}});
  run_until(race, 360);
  CHECK(speed_of(race, 0) == Approx(3.75).epsilon(0.01));
  run_until(race, 363);
  CHECK(speed_of(race, 0) < 3.745);
  run_until(race, 599);
  CHECK_FALSE(race.can_use(0, Skill::boost));
  race.step({});
  CHECK(race.can_use(0, Skill::boost));
}

TEST_CASE("Neither the order of a frame's inputs nor inputs that cannot act change a bit") {
  std::vector<Input> inputs{{0}, {1}, {1, Action::quit}, {2}};
  Race one = race_on(straight_track(10), 3);
  Race other = race_on(straight_track(10), 3);
  run_until(one, 200);
  run_until(other, 200);
  one.step(inputs);
  std::ranges::reverse(inputs);
  inputs.insert(inputs.end(), {{0}, {77}, {2, Action::release}, {0, Action::press, Skill{9}}});
  other.step(inputs);
  CHECK(one.hash() == other.hash());
}

TEST_CASE("Seat numbers change no bit over a fixed grid, through a collision") {
  // The slow car starts in front on a road with room for one.
  const auto hash_after_the_shunt = [](std::uint8_t slow_seat) {
    RaceSetup setup{.track = straight_track(12), .cars = {sound_car(), sound_car()}};
    for (RoutePoint& point : setup.track.route) point.width = 0.12;
    setup.cars[slow_seat] = sound_car(1);
    while (must(Race::create(setup)).grid_slot(slow_seat) != 0) ++setup.seed;
    Race race = must(Race::create(setup));
    bool touched = false;
    while (race.frame() < 300) {
      race.step({});
      for (const Contact& contact : race.world().contacts()) {
        touched |= contact.a.car >= 0 && contact.b.car >= 0;
      }
    }
    CHECK(touched);
    return race.hash();
  };
  CHECK(hash_after_the_shunt(0) == hash_after_the_shunt(1));
}

TEST_CASE("A car that quits leaves the road and ranks last, and the race goes on without it") {
  Race race = race_on(straight_track(6), 2);
  run_until(race, 220);
  const std::uint8_t leader = race.standings()[0].seat;
  race.step(std::array{Input{leader, Action::quit}});
  CHECK(race.world().car(race.grid_slot(leader)).pose.position.y < -5);
  run_until(race);
  CHECK(race.standings()[0].status == RacerStatus::finished);
  CHECK(race.standings()[1].seat == leader);
  CHECK(race.standings()[1].status == RacerStatus::quit);
}

TEST_CASE("A car that drives off the road is put back at rest on what there is of it") {
  TrackSpec track = straight_track(20);
  track.road = false;
  track.bodies = {{.name = "pier",
                   .pose = {{0, -0.05, -2.5}},
                   .shapes = {{{}, Box{{1, 0.1, 5}}}},
                   .fixed = true}};
  Race race = race_on(track, 1);
  while (race.events().empty() && !race.over()) race.step({});
  REQUIRE(race.events().size() == 1);
  CHECK(race.events()[0].kind == RaceEvent::Kind::fell);
  CHECK(race.standings()[0].respawns == 1);
  while (!race.on_course(0) && !race.over()) race.step({});
  CHECK(speed_of(race, 0) == 0);
  CHECK(race.world().car(0).pose.position.z > -5);
  CHECK(race.world().car(0).pose.position.y == Approx(0.0165).margin(1e-6));
}

TEST_CASE("The time limit ends a race that nobody can finish, and then only the frame moves") {
  Race race = must(Race::create({.track = straight_track(2), .cars = {sound_car(0.001)}}));
  run_until(race);
  CHECK(race.frame() == green_light + (30 + 2) * 60);
  const std::vector<Standing> standings = race.standings();
  CHECK(standings[0].status == RacerStatus::running);
  CHECK_FALSE(standings[0].time_s);
  race.step(std::array{Input{0, Action::quit}});
  CHECK(race.frame() == green_light + (30 + 2) * 60 + 1);
  CHECK(race.standings() == standings);
}

TEST_CASE("A setup that cannot race is refused by field") {
  RaceSetup setup{.track = ring_track(4), .cars = {sound_car(), sound_car()}};
  const auto why = [&](auto change) {
    RaceSetup changed = setup;
    change(changed);
    return refusal(Race::create(changed));
  };
  CHECK(why([](RaceSetup& s) { s.cars.clear(); }) == "cars: a race takes 1 to 8, not 0");
  CHECK(why([](RaceSetup& s) { s.laps = 100; }) == "laps: a race takes 1 to 99, not 100");
  CHECK_THAT(why([](RaceSetup& s) { s.physics_version = 99; }), Contains("physics_version"));
  CHECK_THAT(why([](RaceSetup& s) { s.track = straight_track(0.5); }), Contains("too short"));
  CHECK_THAT(why([](RaceSetup& s) { s.cars[1].parts[0].mass = 1; }),
             Contains("cars[1].parts: the car's mass in g is 1064"));
  setup.laps = 2;
  CHECK_THAT(why([](RaceSetup& s) { s.track.closed = false; }), Contains("laps: must be 1"));
}

TEST_CASE("Race limits pass a car that is exactly on them, and name the one that it breaks") {
  CarSpec car = sound_car();
  car.parts[0].mass = 0.436;
  car.parts[1].surface_top_speed_mps = 12;
  CHECK(refusal(check_race_limits(car)) == "accepted");
  SECTION("speed") {
    car.parts[1].surface_top_speed_mps = 12.01;
    CHECK_THAT(refusal(check_race_limits(car)), Contains("parts[motor].surface_top_speed_mps"));
  }
  SECTION("tires") {
    car.parts.erase(car.parts.begin() + 2);
    CHECK_THAT(refusal(check_race_limits(car)), Contains("tires"));
  }
  SECTION("units") {
    car.parts[0].shapes[0].geometry = Box{{50, 16, 115}};
    CHECK_THAT(refusal(check_race_limits(car)), Contains("millimetres"));
  }
}

}  // namespace
}  // namespace pitwall::testing
