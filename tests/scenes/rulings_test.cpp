// Where a car is, when it has had a mishap, and where it is put, on tracks that are hard to rule.
#include "tests/scenes/races.hpp"

namespace pitwall::test {
namespace {

using Catch::Contains;
using Kind = RaceEvent::Kind;

CarSpec builtin_car(const std::string& name) { return required(load_car(name)); }

BodySpec fixed_box(const std::string& name, Vec3 middle, Vec3 size) {
  return {.name = name,
          .pose = {middle},
          .shapes = {{{}, Box{size}}},
          .material = *find_material("asphalt"),
          .fixed = true};
}

TrackSpec straight_of(double width) {
  TrackSpec track = input_track("pillar");
  track.bodies.clear();
  for (RoutePoint& point : track.route) point.width = width;
  return track;
}

TEST_CASE("A car that hits a pillar is put in a lane that clears it") {
  TrackSpec track = input_track("pillar");
  SECTION("as a box") {}
  SECTION("as a loose body") {
    track.bodies[0].fixed = false;
    track.bodies[0].mass = 100;
  }
  const Drive drive(race_of(track, {builtin_car("control")}));
  CHECK(drive.finished());
  REQUIRE_FALSE(drive.respawns.empty());
  for (const Pose& pose : drive.respawns) CHECK(std::abs(pose.position.x) > 0.125 + 0.05);
  if (track.bodies[0].fixed) CHECK(drive.respawns.size() == 1);
}

TEST_CASE("A respawn adds the rules' penalty to the car's time") {
  const auto result = [](double penalty_s) {
    RaceSetup setup{.track = input_track("pillar"), .cars = {builtin_car("control")}, .seed = 1};
    setup.rules.respawn.penalty_s = penalty_s;
    return Drive(required(Race::create(setup))).result;
  };
  const Standing penalised = result(7);
  REQUIRE(penalised.respawns == 1);
  CHECK(penalised.time_s.value() == Approx(result(0).time_s.value() + 7).margin(1e-9));
}

TEST_CASE("A car with only loose road behind it respawns on that") {
  TrackSpec track = straight_of(0.6);
  track.road = false;
  track.grid = {{0, 0, -0.2}};
  track.bodies = {fixed_box("floor", {0, -0.15, -1}, {2, 0.1, 4}),
                  fixed_box("slab", {0, -0.05, -1}, {1, 0.1, 3})};
  track.bodies[1].fixed = false;
  const Drive drive(race_of(track, {builtin_car("control")}), 1);
  REQUIRE(drive.respawns.size() == 1);
  CHECK(drive.respawns[0].position.y > 0);
  CHECK(drive.respawns[0].position.z > -2.5);
}

TEST_CASE("A car that is lifted over a gap is not lifted over a wall just past it") {
  TrackSpec track = required(track_from(R"({"closed": false, "route": [
    {"position": [0, 0, 0], "width": 0.4}, {"position": [0, 0, -5], "gap": true},
    {"position": [0, 0, -6.5]}, {"position": [0, 0, -12]}]})"));
  track.bodies = {fixed_box("wall", {0, 0.1, -6.8}, {1, 0.2, 0.01})};
  const Drive drive(race_of(track, {builtin_car("control")}), 2);
  REQUIRE(drive.respawns.size() == 2);
  CHECK(std::ranges::min(drive.path, {}, &Vec3::z).z > -6.8);
}

TEST_CASE("A grid that is too tight for a car makes room for it") {
  const CarSpec small = required(load_car("kit"));
  const CarSpec large = builtin_car("control");
  const CarMeasures of_small = required(measure_car(small));
  const CarMeasures of_large = required(measure_car(large));
  const double pitch = of_small.upper.z - of_small.lower.z + 0.002;
  REQUIRE(of_large.upper.z - of_large.lower.z > pitch + 0.01);

  RaceSetup setup{.track = straight_of(0.15), .cars = {small, large, small, small}};
  setup.grid = {0, 1, 2, 3};
  SECTION("where the rules space it") { setup.rules.grid = {.stagger = pitch, .spread = 0}; }
  SECTION("where the track sets it") {
    for (int slot = 0; slot < 4; ++slot) setup.track.grid.push_back({0, 0, -2 + pitch * slot});
  }
  const Race race = required(Race::create(setup));
  const auto z = [&](std::size_t slot) { return race.world().car(slot).pose.position.z; };
  for (const std::size_t slot : {0, 2, 3}) {
    CHECK((z(slot) + of_small.upper.z < z(1) + of_large.lower.z ||
           z(slot) + of_small.lower.z > z(1) + of_large.upper.z));
    if (setup.track.grid.empty()) continue;
    CHECK(z(slot) + (of_small.lower.z + of_small.upper.z) / 2 == Approx(setup.track.grid[slot].z));
  }
}

TEST_CASE("A wall right across the road is never skipped") {
  TrackSpec track = straight_of(0.6);
  track.bodies = {fixed_box("wall", {0, 0.1, -GENERATE(4.09, 4.2, 5.0)}, {1, 0.2, 0.01})};
  const Drive drive(race_of(track, {builtin_car("control")}), 3);
  REQUIRE(drive.respawns.size() == 3);
  CHECK(std::ranges::min(drive.path, {}, &Vec3::z).z > track.bodies[0].pose.position.z);
}

TEST_CASE("A car that misses a jump with a full run-up is put on the road past the gap, once") {
  CarSpec sluggish = builtin_car("speed");
  PartSpec& motor = *std::ranges::find(sluggish.parts, PartType::motor, &PartSpec::type);
  motor.drive_impulse_ns = 0.005;
  motor.surface_top_speed_mps = 4.15;
  const Drive drive(race_of(input_track("gap"), {sluggish}));
  CHECK(drive.finished());
  REQUIRE(drive.respawns.size() == 1);
  CHECK(drive.respawns[0].position.z == Approx(-6.7).margin(0.2));
  CHECK(drive.respawns[0].position.y == Approx(-0.25 + 0.02).margin(0.02));
}

TEST_CASE("A car that falls into a gap from a short run gets a run-up before it is lifted over") {
  const TrackSpec track = required(track_from(R"({"closed": false, "route": [
    {"position": [0, 0, 0], "width": 0.4}, {"position": [0, 0, -2], "gap": true},
    {"position": [0, 0, -3.5]}, {"position": [0, 0, -8]}]})"));
  const Drive drive(race_of(track, {builtin_car("control")}));
  CHECK(drive.finished());
  CHECK(drive.mishaps == std::vector{Kind::fell, Kind::fell});
  CHECK(drive.respawns.at(0).position.z > -1.01);
  CHECK(drive.respawns.at(1).position.z == Approx(-3.65).margin(0.12));
}

TEST_CASE("A car that clears a gap is not ruled by the spline that arches over it") {
  const TrackSpec track = required(track_from(R"({"closed": false, "route": [
    {"position": [0, 0.3, 0], "width": 0.2}, {"position": [0, 0.3, -3]},
    {"position": [0, 0.3, -3.6]}, {"position": [0, 0.3, -3.8]},
    {"position": [0, 0.3, -4], "gap": true}, {"position": [0, 0.7, -4.2], "gap": true},
    {"position": [0, 0.2, -4.4]}, {"position": [0, 0.2, -4.41]}, {"position": [0, 0.2, -4.6]},
    {"position": [0, 0.2, -8]}]})"));
  TrackSpec modelled = track;
  modelled.road = false;
  modelled.bodies = {fixed_box("upper", {0, 0.25, -2}, {1, 0.1, 4}),
                     fixed_box("lower", {0, 0.15, -6.7}, {1, 0.1, 4.6})};
  modelled.grid = {{0, 0.3, -0.2}};
  const Drive drive(race_of(modelled, {builtin_car("control")}));
  CHECK(drive.finished());
  CHECK(drive.mishaps.empty());
}

TEST_CASE("No car starts inside an island, and a grid with no room is refused") {
  TrackSpec track = input_track("island");
  const std::vector cars(8, builtin_car("control"));
  const CarMeasures size = required(measure_car(cars[0]));
  const Race race = race_of(track, cars);
  for (std::size_t slot = 0; slot < 8; ++slot) {
    const Vec3 at = race.world().car(slot).pose.position;
    CHECK(at.y < 0.03);
    CHECK(at.z == Approx(-3 + 0.4 * static_cast<double>(slot)).margin(0.03));
    CHECK((std::abs(at.x) > 0.1 + size.upper.x || std::abs(at.z + 2.6) > 0.3));
  }
  track.bodies[0].shapes[0].geometry = Box{{0.6, 0.4, 1}};
  const Result<Race> refused = Race::create({.track = track, .cars = cars});
  REQUIRE_FALSE(refused);
  CHECK_THAT(refused.error().message(), Contains("track.route: ") && Contains("no clear road"));
}

TEST_CASE("A car that falls off a wall ride is put on the level, with a run-up") {
  const Drive drive(race_of(input_track("wallride-90"), {real_car()}, 2));
  for (std::size_t i = 0; i < drive.respawns.size(); ++i) {
    CHECK(rotate(drive.respawns[i].rotation, {0, 1, 0}).y > 0.9);
    if (i + 1 < drive.mishap_places.size())
      CHECK(length(drive.mishap_places[i + 1] - drive.respawns[i].position) > 2);
  }

  CarSpec slow = real_car();
  for (PartSpec& part : slow.parts)
    part.surface_top_speed_mps = std::min(part.surface_top_speed_mps, 1.0);
  const Drive crawl(race_of(input_track("wallride-90"), {slow}), 3);
  REQUIRE(crawl.respawns.size() == 3);
  for (const Pose& pose : crawl.respawns) CHECK(rotate(pose.rotation, {0, 1, 0}).y > 0.9);
}

TEST_CASE("A car goes round a loop with no mishap") {
  TrackSpec track;
  SECTION("that is a mesh beside a straight route") { track = input_track("loop-mesh-r06"); }
  SECTION("that is a route") { track = input_track("loop-route"); }
  SECTION("that is a route with its normals") {
    track = input_track("loop-route");
    for (RoutePoint& point : track.route) {
      if (point.position.y > 0) point.up = Vec3{0, 0.4 - point.position.y, -3 - point.position.z};
    }
  }
  const Drive drive(race_of(track, {real_car()}));
  CHECK(drive.finished());
  CHECK(drive.mishaps.empty());
  CHECK(std::ranges::max(drive.path, {}, &Vec3::y).y > 0.75);
}

TEST_CASE("A side branch counts once it is declared") {
  TrackSpec track = input_track("fork-0.3");
  const CarSpec car = required(load_car(input_path("real-4mps.car.json")));
  CHECK(Drive(race_of(track, {car}), 1).mishaps == std::vector{Kind::off_course});

  BranchSpec side{"side", 4, 24, {track.route.begin() + 5, track.route.begin() + 24}};
  for (RoutePoint& point : side.route) point.position.x = -point.position.x;
  track.branches = {side};
  const Drive drive(race_of(track, {car}));
  CHECK(drive.finished());
  CHECK(drive.mishaps.empty());
}

TEST_CASE("Walls open at a fork and a join, and either way round counts") {
  TrackSpec track = required(track_from(R"({"closed": false,
    "route": [{"position": [0, 0, 0], "width": 0.4}, {"position": [0, 0, -2]},
              {"position": [0, 0, -14]}, {"position": [0, 0, -17]}],
    "branches": [{"name": "pit", "from": 1, "to": 2, "route": [
      {"position": [0.6, 0, -7]}, {"position": [0.6, 0, -9]}]}]})"));
  const bool turns_off = GENERATE(false, true);
  track.grid = {{0, 0, -0.2}};
  if (turns_off) {
    // Points, as on a railway.
    track.bodies = {fixed_box("points", {0, 0.04, -3.75}, {0.01, 0.08, 3.2})};
    track.bodies[0].pose.rotation = rotation_by({0, -0.135, 0});
    track.bodies[0].material = *find_material("pe");
  }
  const Drive drive(race_of(track, {builtin_car("control")}));
  CHECK(drive.finished());
  CHECK(drive.mishaps.empty());
  CHECK((std::ranges::max(drive.path, {}, &Vec3::x).x > 0.4) == turns_off);
}

TEST_CASE("A level crossing is open, and one that is a little too high draws a warning") {
  TrackSpec track = input_track("crossing");
  const auto warnings = [&] {
    std::string all;
    for (const Error& warning : track_warnings(track)) all += warning.message() + '\n';
    return all;
  };
  CHECK_THAT(warnings(), !Contains("blocks"));
  const Drive drive(race_of(track, {builtin_car("control")}));
  CHECK(drive.finished());
  CHECK(drive.mishaps.empty());

  for (std::size_t point = 20; point <= 28; ++point) track.route[point].position.y = 0.04;
  CHECK_THAT(warnings(), Contains("40 mm above route[7") && Contains("blocks"));
}

TEST_CASE("A car on a floor just below or beside the road is off the course, at any scale") {
  const double width = GENERATE(0.115, 0.6);
  const bool below = GENERATE(false, true);
  TrackSpec track = straight_of(width);
  track.road = false;
  track.grid = {{0, 0, -0.2}};
  if (below) {
    track.bodies = {fixed_box("road", {0, -0.005, -1}, {width, 0.01, 2}),
                    fixed_box("floor", {0, -0.4 * width - 0.05, -10}, {4, 0.1, 22})};
  } else {
    // The route steps a lane aside, and the car goes straight on.
    track.route.insert(track.route.begin() + 1, 2, track.route[0]);
    track.route[1].position = {0, 0, -1.5};
    track.route[2].position = {0.6 * width + 0.05, 0, -3};
    track.route[3].position.x = track.route[2].position.x;
    track.bodies = {fixed_box("floor", {0, -0.05, -10}, {4, 0.1, 22})};
  }
  const Drive drive(race_of(track, {real_car()}), 1);
  CHECK(drive.mishaps == std::vector{below ? Kind::fell : Kind::off_course});
  CHECK(std::ranges::min(drive.path, {}, &Vec3::z).z > -6);
}

TEST_CASE("Cars start and respawn where the designer says") {
  TrackSpec track = input_track("pillar");
  track.grid = {{0.05, 0, -1}, {-0.2, 0, -0.5}};
  track.respawns = {{0.22, 0, -1.5}, {-0.22, 0, -3}, {0, 0, -9}};
  const CarSpec car = builtin_car("control");
  const Race race = race_of(track, {car, car});
  CHECK(race.world().car(0).pose.position.x == Approx(0.05));
  CHECK(race.world().car(1).pose.position.z == Approx(-0.5).margin(0.02));

  const Drive drive(race_of(track, {car}));
  CHECK(drive.finished());
  REQUIRE(drive.respawns.size() == 1);
  CHECK(drive.respawns[0].position.x == Approx(-0.22));
  CHECK(drive.respawns[0].position.z == Approx(-3).margin(0.02));

  const auto why = [&](std::size_t cars) {
    const Result<Race> refused = Race::create({.track = track, .cars = std::vector(cars, car)});
    return refused ? "accepted" : refused.error().message();
  };
  CHECK_THAT(why(3), Contains("track.grid: has places for 2 cars, not 3"));
  track.grid[1] = {0, 0, -6.25};
  CHECK_THAT(why(2), Contains("track.grid[1]: ") && Contains("inside a body"));
  track.respawns[0] = {0, 0, -6.25};
  CHECK_THAT(why(1), Contains("track.respawns: ") && Contains("inside a body"));
}

TEST_CASE("A grid behind the line runs a whole lap, and a little more") {
  TrackSpec track = input_track("ring");
  const CarSpec car = builtin_car("control");
  const Drive usual(race_of(track, {car}));
  const Vec3 last = track.route.back().position;
  track.grid = {last};
  track.checkpoints = {last + (track.route.front().position - last) * 0.5};
  const Drive drive(race_of(track, {car}));
  CHECK(drive.mishaps.empty());
  const double extra = length(last - track.route.front().position) + 0.2;
  CHECK(drive.result.time_s.value() == Approx(usual.result.time_s.value() + extra / 4).margin(0.2));
}

TEST_CASE("A branch or a place that makes no sense is refused by its field") {
  const auto why = [](const std::string& more) {
    const Result<TrackSpec> track = track_from(R"({"closed": false, "route": [
      {"position": [0, 0, 0]}, {"position": [0, 0, -5], "gap": true}, {"position": [0, 0, -6]},
      {"position": [0, 0, -9]}], )" + more + "}");
    return track ? "accepted" : track.error().message();
  };
  const auto branch = [&](const std::string& keys) {
    return why(R"("branches": [{"name": "b", )" + keys + "}]");
  };
  CHECK(branch(R"("from": 0, "to": 3, "route": [{"position": [2, 0, -4]}])") == "accepted");
  CHECK_THAT(branch(R"("from": 2, "to": 1, "route": [])"),
             Contains("branches[b].to: must come after"));
  CHECK_THAT(branch(R"("from": 0, "to": 4, "route": [])"), Contains("branches[b].to: "));
  CHECK_THAT(branch(R"("from": 0, "to": 3, "route": [{"position": [0, 0, 0]}])"),
             Contains("branches[b].route[0].position: is within 0.1 mm of branches[b].from"));
  CHECK_THAT(branch(R"("from": 0, "to": 3, "route": [{"position": [2, 0, -4], "up": [0, 0, 0]}])"),
             Contains("branches[b].route[0].up: must point away"));
  CHECK_THAT(why(R"("checkpoints": [[0, 0, -2], [3, 0, -7]])"),
             Contains("checkpoints[1]: is not on the road"));
  CHECK_THAT(why(R"("respawns": [[0, 0, -5.5]])"), Contains("respawns[0]: is in a gap"));
}

}  // namespace
}  // namespace pitwall::test
