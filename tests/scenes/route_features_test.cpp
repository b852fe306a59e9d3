// Branches, gaps, normals and a designer's places, from the file to the snapshot and the drawing.
#include "pitwall/protocol/content.hpp"
#include "server/workshop/track_svg.hpp"
#include "sim/race/route.hpp"
#include "tests/scenes/races.hpp"

namespace pitwall::test {
namespace {

using Catch::Contains;

TrackSpec detour() {
  return required(load_track(PITWALL_SOURCE_DIR "/examples/detour.track.json"));
}

CarSpec control_at(double top_speed) {
  CarSpec car = required(load_car("control"));
  for (PartSpec& part : car.parts)
    part.surface_top_speed_mps = std::min(part.surface_top_speed_mps, top_speed);
  return car;
}

TEST_CASE("A fast car jumps the example's gap, and a slow one is put at the place past it") {
  const Drive fast(race_of(detour(), {control_at(4)}));
  CHECK(fast.finished());
  CHECK(fast.mishaps.empty());

  const Drive slow(race_of(detour(), {control_at(1)}));
  CHECK(slow.finished());
  REQUIRE(slow.respawns.size() == 1);
  CHECK(slow.respawns[0].position.z == Approx(-12).margin(0.02));
}

TEST_CASE("The road runs straight up to a gap and away from it, whatever the drop") {
  TrackSpec track = detour();
  track.branches.clear();
  const double landing = GENERATE(0.2, 0.0, -1.0);
  for (std::size_t point = 3; point < track.route.size(); ++point)
    track.route[point].position.y = landing;
  const Route route = required(Route::build(track));
  for (const Section& section : route.sections()) {
    if (!section.gap) CHECK(section.centre.y == (section.point < 2 ? 0.06 : landing));
  }
}

TEST_CASE("A branch that leaves at another height than the road draws a warning") {
  TrackSpec track = detour();
  CHECK(track_warnings(track).empty());
  track.branches[0].route[0].position.y += 0.02;
  const std::vector<Error> warnings = track_warnings(track);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].message(), Contains("branches[bypass].from: ") && Contains("a step of"));
}

TEST_CASE("A road turns right over by its points' normals, and runs straight up a wall") {
  TrackSpec screw{.closed = false};
  for (int i = 0; i <= 4; ++i) {
    screw.route.push_back({.position = {0, 0, -2.0 * i},
                           .width = 0.2,
                           .up = Vec3{std::sin(i * pi / 2), std::cos(i * pi / 2), 0}});
  }
  const Route route = required(Route::build(screw));
  CHECK(route.at(3).up.x == Approx(std::sqrt(0.5)).margin(0.01));
  CHECK(route.at(4).up.y == Approx(-1).margin(0.001));
  CHECK(route.at(8).up.y == Approx(1).margin(0.001));

  TrackSpec wall{.closed = false, .route = {{{0, 0, 0}, 0.2}, {{0, 3, 0}, 0.2}}};
  CHECK_THAT(Route::build(wall).error().message(), Contains("give `up`"));
  wall.route[0].up = Vec3{0, 0, 1};
  CHECK(required(Route::build(wall)).at(2).up.z == Approx(1));
}

TEST_CASE("Branches, gaps and places survive baking, and a snapshot pins each by name") {
  TrackSpec track = detour();
  track.route[0].up = Vec3{0, 1, 0};
  const std::vector cars{control_at(4)};
  const Snapshot snapshot = race_of(track, cars).snapshot();
  const auto refused_field = [&](auto change) {
    TrackSpec other = required(unbake_track(bake_track(track).bytes()));
    change(other);
    const MaybeError refusal = race_of(other, cars).restore(snapshot);
    return refusal ? refusal->field : "accepted";
  };
  CHECK(refused_field([](TrackSpec&) {}) == "accepted");
  CHECK(refused_field([](TrackSpec& t) { t.route[2].gap = false; }) == "track.route");
  CHECK(refused_field([](TrackSpec& t) { t.route[0].up.reset(); }) == "track.route");
  CHECK(refused_field([](TrackSpec& t) { t.branches[0].to = 5; }) == "track.branches");
  CHECK(refused_field([](TrackSpec& t) { t.checkpoints.pop_back(); }) == "track.checkpoints");
  CHECK(refused_field([](TrackSpec& t) { t.grid.pop_back(); }) == "track.grid");
  CHECK(refused_field([](TrackSpec& t) { t.respawns.pop_back(); }) == "track.respawns");
}

TEST_CASE("A race goes on from any frame of a branch, or of a wait for a place to respawn") {
  TrackSpec track = detour();
  // The car starts on the branch and runs into a crate, which stands on its respawn place.
  track.grid = {{0.6, 0.06, -9.5}};
  track.bodies = {{.name = "crate",
                   .pose = {{0.6, 0.11, -10}},
                   .shapes = {{{}, Box{{0.3, 0.1, 0.1}}}},
                   .material = *find_material("asphalt"),
                   .mass = 20}};
  const CarMeasures size = required(measure_car(control_at(4)));
  const double blocked = -9.95 + (size.upper.z - size.lower.z) / 2 + 0.012;
  track.respawns = {{0.6, 0.06, blocked}};
  Race race = race_of(track, {control_at(4)});
  Race other = race_of(track, {control_at(4)});
  int waited = 0;
  while (!race.over() && (waited == 0 || !race.on_course(0))) {
    REQUIRE_FALSE(other.restore(race.snapshot()));
    race.step({});
    other.step({});
    REQUIRE(other.hash() == race.hash());
    waited += race.on_course(0) ? 0 : 1;
  }
  CHECK(waited >= 120);
  REQUIRE(race.on_course(0));
  CHECK(race.world().car(0).pose.position.z > blocked + 0.01);
}

TEST_CASE("The drawing shows branches, gaps and the designer's places") {
  TrackSpec track = detour();
  track.branches[0].name = "<by> & pass";
  CHECK_THAT(cli::track_svg(track, {}),
             Contains("&lt;by&gt; &amp; pass") && Contains(R"(class="gap" d="M0.000 -11.000)") &&
                 Contains(R"(<circle class="grid")") && Contains(R"(<circle class="respawn")") &&
                 Contains(R"(class="checkpoint" d="M-0.200 -13.000)"));
}

}  // namespace
}  // namespace pitwall::test
