// Zones as a track file places them, and as a race treats them.
#include "pitwall/protocol/content.hpp"
#include "server/workshop/track_svg.hpp"
#include "sim/collision/physics_settings.hpp"
#include "sim/collision/zone_volume.hpp"
#include "tests/scenes/zones.hpp"

namespace pitwall::test {
namespace {

Race race_on(const TrackSpec& track) {
  return required(Race::create({.track = track, .cars = {required(load_car("control"))}}));
}

ZoneVolume volume_on(TrackSpec track, const RouteStretch& stretch) {
  track.zones = {{"zone", stretch}};
  return ZoneVolume(required(Lab::create({.track = track})).world().zones()[0].cuts);
}

TEST_CASE("A stretch covers the metres, the share of the width and the height that it names") {
  const TrackSpec track = required(straight_with(R"("zones": [{"name": "a", "out": true,
    "stretch": {"from_point": 1, "from": -1, "to": 2, "left": 0.5, "height": 0.2}}])"));
  const ZoneVolume zone = volume_on(track, std::get<RouteStretch>(track.zones[0].place));
  CHECK(length(zone.bounds().lower - Vec3{0.15, -0.005, -10}) < 1e-9);
  CHECK(length(zone.bounds().upper - Vec3{0.3, 0.2, -7}) < 1e-9);
}

TEST_CASE("A stretch follows bends, banks and hills, and runs on past the line") {
  const TrackSpec track = required(load_track(input_path("hills.track.json")));
  const Route route = required(Route::build(track));
  const ZoneVolume zone = volume_on(track, {.from = {0, 100}, .to = RouteMark{0, 20}, .right = 0});
  Dice dice(1);
  for (int i = 0; i < 5000; ++i) {
    const double distance = dice.between(0, route.length());
    const double side = dice.between(-1.5, 1.5);
    const double height = dice.between(0, 0.2);
    const double edge = std::min({std::abs(distance - 100), std::abs(distance - 20), std::abs(side),
                                  std::abs(side + 1), std::abs(height - 0.1) * 2});
    if (edge < 0.01) continue;
    const Section road = route.at(distance);
    CAPTURE(distance, side, height);
    REQUIRE(zone.holds(road.across(side) + road.up * height) ==
            ((distance > 100 || distance < 20) && side > -1 && side < 0 && height < 0.1));
  }
}

TEST_CASE("A track's gravity is the race's, and a magnetic road adds to the load on its tires") {
  const auto load_over_mass = [](const std::string& keys) {
    Race race = race_on(required(straight_with(keys)));
    while (race.clock_frames() < 120) race.step({});
    double load = 0;
    for (const Contact& contact : race.world().contacts()) {
      for (const ContactPoint& point : contact.points) load += point.force * contact.normal.y;
    }
    return load / measure_car(race.world().car_spec(0))->mass;
  };
  CHECK(load_over_mass(R"("gravity": [0, -3.7, 0])") == Approx(3.7).epsilon(0.01));
  CHECK(load_over_mass(R"("zones": [{"name": "m", "stretch": {}, "magnet": 20}])") ==
        Approx(gravity + 20).epsilon(0.01));
}

TEST_CASE("A scene takes its track's gravity unless it gives its own") {
  const auto gravity_with = [](const std::string& world) {
    const testing::Scratch scratch;
    const auto file = scratch.write("s.scene.json", R"({"frames": 1, "track": {"closed": false,
      "route": [{"position": [0, 0, 0]}, {"position": [0, 0, -8]}], "gravity": [0, -2, 0]},
      "world": )" + world + "}");
    return required(Lab::create(required(load_scene(file)))).world().config().gravity.y;
  };
  CHECK(gravity_with(R"({"substeps": 8})") == -2);
  CHECK(gravity_with(R"({"gravity": [0, -9.81, 0]})") == -9.81);
}

TEST_CASE("A slam pushes along the world's gravity") {
  SceneSpec scene{.inputs = {{0, Skill::slam, 0}}};
  scene.world.config.gravity = {0.6, 0, 0};
  scene.world.cars = {{.name = "a", .car = required(load_car("control")), .motor = false}};
  Lab lab = required(Lab::create(scene));
  lab.step();
  CHECK(length(lab.world().car(0).velocity - Vec3{scene.rules.skills.slam.speed_mps + 0.01, 0, 0}) <
        1e-6);
}

TEST_CASE("A pit recharges at its rate, and never past a full battery") {
  Race race = race_on(
      required(straight_with(R"("zones": [{"name": "p", "stretch": {}, "recharge": 25}])")));
  while (race.clock_frames() < 30) race.step({});
  const std::uint32_t full = race.skills(0).charge;
  CHECK(full == race_on(required(load_track("oval"))).skills(0).charge);
  race.step(std::array{Input{0, Action::press, Skill::boost}});
  const std::uint32_t spent = race.skills(0).charge;
  REQUIRE(spent + 50 < full);
  for (int frame = 0; frame < 120; ++frame) race.step({});
  CHECK(race.skills(0).charge == spent + 50);
}

TEST_CASE("A car that crosses an out zone, however thin, is off the course there") {
  Race race = race_on(required(straight_with(
      R"("zones": [{"name": "wire", "stretch": {"from": 9, "to": 9.002}, "out": true}])")));
  double reached = 0;
  while (race.events().empty() && !race.over()) {
    reached = -race.world().car(0).centre_of_mass.z;
    race.step({});
  }
  REQUIRE(race.events().size() == 1);
  CHECK(race.events()[0].kind == RaceEvent::Kind::off_course);
  CHECK(reached == Approx(8.95).margin(0.06));
}

TEST_CASE("No car is put back in an out zone, or where a timed body is about to be") {
  // All lanes but the leftmost are out from 4 m on, and a press keeps coming down on the road.
  const TrackSpec track = required(straight_with(R"("zones": [
      {"name": "lava", "stretch": {"from": 4, "to": 9, "left": -0.2}, "out": true},
      {"name": "sea", "stretch": {"from": 9, "to": 16}, "out": true}],
    "bodies": [{"name": "press", "position": [0, 0.3, -8], "shapes": [{"box": [0.6, 0.1, 2]}],
      "path": {"keys": [{"time": 0.3}, {"time": 0.4, "move": [0, -0.22, 0]}], "repeat": "reverse"}}])"));
  RaceSetup setup{.track = track, .cars = {required(load_car("control"))}};
  setup.rules.damage.enabled = false;
  Race race = required(Race::create(setup));
  int respawns = 0;
  for (std::uint32_t before = 0; race.frame() < 1500;) {
    race.step({});
    if (!race.on_course(0) || race.standings()[0].respawns == before) continue;
    before = race.standings()[0].respawns;
    ++respawns;
    CHECK_FALSE(race.world().is_in_zone(0, 0));
    CHECK_FALSE(race.world().is_in_zone(0, 1));
    CHECK(std::abs(race.world().car(0).centre_of_mass.z + 8) > 1);
  }
  CHECK(respawns >= 5);
}

TEST_CASE(
    "Zones, gravity and paths survive baking, and a race refuses another's snapshot by name") {
  const TrackSpec track = *required(load_scene("zones")).track;
  const Snapshot snapshot = race_on(track).snapshot();
  const auto refusal_after = [&](auto change) {
    TrackSpec other = required(unbake_track(bake_track(track).bytes()));
    change(other);
    return race_on(other).restore(snapshot).value_or(Error{"none", ""}).field;
  };
  CHECK(refusal_after([](TrackSpec&) {}) == "none");
  CHECK(refusal_after([](TrackSpec& t) { t.gravity.reset(); }) == "world.gravity.y");
  CHECK(refusal_after([](TrackSpec& t) { t.zones[2].effects.grip = 0.2; }) == "zones[oil].grip");
  CHECK(refusal_after([](TrackSpec& t) { t.bodies[0].path->phase = 1; }) ==
        "bodies[paddle].path.phase");
}

TEST_CASE("A car is lifted over an out zone that spans the road, as over a gap") {
  Race race = race_on(required(straight_with(
      R"("zones": [{"name": "moat", "stretch": {"from": 9, "to": 9.3}, "out": true}])")));
  while (!race.over()) race.step({});
  CHECK(race.standings()[0].status == RacerStatus::finished);
  CHECK(race.standings()[0].respawns == 1);
}

TEST_CASE("The plan of a track shows its zones and paths, with their names as text") {
  TrackSpec track = *required(load_scene("zones")).track;
  track.zones[0].name = "<pad>";
  using Catch::Contains;
  CHECK_THAT(cli::track_svg(track, {}), Contains("class=\"zone\"") &&
                                            Contains("<title>&lt;pad&gt;</title>") &&
                                            !Contains("<pad>") && Contains("class=\"timed\""));
}

TEST_CASE("The most zones that a race allows in one place are paid for, and halt no car") {
  const auto work_with = [](int zones) {
    RaceSetup setup{.track = required(straight_with(R"("name": "straight")"))};
    setup.cars.assign(8, required(load_car("control")));
    setup.rules.grid.countdown_frames = 0;
    for (int i = 0; i < zones; ++i) {
      setup.track.zones.push_back({std::to_string(i),
                                   RouteStretch{.to = RouteMark{0, 18}},
                                   {.push = {0, 0, -0.01}, .grip = 0.999, .recharge = 1}});
    }
    StepCounters totals;
    for (Race race = required(Race::create(setup)); race.frame() < 60;) {
      race.step({});
      totals += race.world().counters();
    }
    CHECK(totals.halted_bodies == 0);
    return totals.work / 60;
  };
  const std::uint64_t most = work_with(64);
  CHECK(most > work_with(0) + 8ULL * 64);
  CHECK(most < physics.frame_allowance);
}

TEST_CASE("A zone that is misplaced or too strong is refused by name") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {R"("push": 1)", R"(zones[a]: needs either a "box" or a "stretch")"},
      {R"("stretch": {}, "position": [0, 0, 0])", "zones[a].position: places a box"},
      {R"("stretch": {"from_point": 3})", "stretch.from_point: the road's points go from 0 to 2"},
      {R"("stretch": {"to": 21})", "stretch.to: is 21 m along a road of 20 m"},
      {R"("stretch": {"from": 5, "to": 4})", "stretch.to: must come after from, which is at 5 m"},
      {R"("stretch": {"left": 1, "right": 0})", "stretch.right: must be more than left"},
      {R"("stretch": {"branch": "pits"})", R"(the track has no branch named "pits")"},
      {R"("box": [1, 0, 1])", "zones[a].box: must be from 0.001 to 10000, not 0"},
      {R"("stretch": {}, "push": 101)", "zones[a].push: must be from 0 to 100, not 101"},
      {R"("stretch": {}, "conveyor": [9, 0, 9])", "zones[a].conveyor: must be from 0 to 10"},
      {R"("stretch": {}, "wind": 26)", "zones[a].wind: must be from 0 to 25"},
      {R"("stretch": {}, "grip": 3)", "zones[a].grip: must be from 0 to 2"},
      {R"("stretch": {}, "top_speed": 2)", R"(zones[a].top_speed: is where a "push")"},
      {R"("stretch": {}}, {"name": "a", "stretch": {})", "zones[a].name: is used twice"},
  }));
  CHECK_THAT(straight_refusal(R"("zones": [{"name": "a", )" + keys + "}]"),
             Catch::Contains(message));
}

TEST_CASE("Zones that need too many cuts are refused before the rest are placed") {
  TrackSpec ring = required(straight_with(R"("name": "ring")"));
  ring.closed = true;
  ring.route.assign(200, RoutePoint(ring.route.front()));
  double angle = 0;
  for (RoutePoint& point : ring.route) {
    point.position = rotate(rotation_by({0, angle, 0}), {5, 0, 0});
    angle += radians(1.8);
  }
  for (int i = 0; i < 63; ++i) ring.zones.push_back({std::to_string(i), RouteStretch{}});
  ring.zones.push_back({"faulty", ZoneBox{}});
  CHECK(check_race_limits(ring).value_or(Error{}).message() ==
        "zones: follow too many bends: they need more than 4096 cuts");
}

TEST_CASE("A race refuses too many zones, too many in one place, and too much gravity") {
  const auto refusal_of = [](TrackSpec track, int zones) {
    for (int i = 0; i < zones; ++i)
      track.zones.push_back({std::to_string(i), RouteStretch{.to = RouteMark{0, 18}}});
    return check_race_limits(track).value_or(Error{"", "accepted"}).message();
  };
  const TrackSpec straight = required(straight_with(R"("name": "straight")"));
  CHECK(refusal_of(straight, 64) == "accepted");
  CHECK(refusal_of(straight, 65) == "zones: a world may have 64, not 65");
  CHECK_THAT(refusal_of(required(load_track(input_path("ring.track.json"))), 40),
             Catch::Contains("zones: the number of zones"));
  CHECK_THAT(straight_refusal(R"("gravity": [0, -31, 0])"),
             Catch::Contains("gravity: its size in m/s2 is 31, but a race allows"));
}

}  // namespace
}  // namespace pitwall::test
