#include "server/content/released_scene.hpp"
#include "tests/determinism/brawl.hpp"

namespace pitwall::samples {
namespace {

TEST_CASE("A snapshot restores only under its own physics version, which a refusal names") {
  Lab old = must(Lab::create(must(load_scene_as_of(1, "weapons"))));
  Lab current = must(Lab::create(must(load_scene("weapons"))));
  const std::string now = std::to_string(current_physics_version);
  CHECK(current.restore(old.snapshot()).value_or(Error{}).message() ==
        "physics_version: the snapshot has 1, this world has " + now);
  CHECK(old.restore(current.snapshot()).value_or(Error{}).message() ==
        "physics_version: the snapshot has " + now + ", this world has 1");
}

TEST_CASE("The tree's solver never runs under a released version's number") {
  WorldSpec spec;
  spec.config.physics_version = 1;
  CHECK(World::create(spec).error().field == "world.physics_version");
}

TEST_CASE("A race of physics 1 refuses by name what that version lacks") {
  RaceSetup plain = brawl_setup(1);
  plain.physics_version = 1;
  const auto refused = [&](auto change) {
    RaceSetup setup = plain;
    change(setup);
    const Result<Race> race = Race::create(setup);
    if (race) return std::string("nothing");
    CHECK(race.error().cause.starts_with("physics 1 "));
    return race.error().field;
  };
  CHECK(refused([](RaceSetup&) {}) == "nothing");
  CHECK(refused([](RaceSetup& s) { s.rules = fixed_rules(1).value(); }) == "nothing");
  CHECK(refused([](RaceSetup& s) { s.rules.cars_touch = false; }) == "rules");
  CHECK(refused([](RaceSetup& s) { s.grid = {0}; }) == "grid");
  CHECK(refused([](RaceSetup& s) { s.track.zones.resize(1); }) == "track.zones");
  CHECK(refused([](RaceSetup& s) { s.track.gravity = Vec3{}; }) == "track.gravity");
  CHECK(refused([](RaceSetup& s) { s.track.branches.resize(1); }) == "track.branches");
  CHECK(refused([](RaceSetup& s) { s.track.checkpoints.resize(1); }) == "track.checkpoints");
  CHECK(refused([](RaceSetup& s) { s.track.grid.resize(1); }) == "track.grid");
  CHECK(refused([](RaceSetup& s) { s.track.respawns.resize(1); }) == "track.respawns");
  CHECK(refused([](RaceSetup& s) { s.track.route[0].gap = true; }) == "track.route[0].gap");
  CHECK(refused([](RaceSetup& s) { s.track.route[1].up = Vec3{}; }) == "track.route[1].up");
  CHECK(refused([](RaceSetup& s) { s.track.route[1].forward = Vec3{}; }) ==
        "track.route[1].forward");
  CHECK(refused([](RaceSetup& s) { s.track.lane_routes.resize(1); }) == "track.lane_routes");
  CHECK(refused([](RaceSetup& s) {
          s.track.bodies.push_back({.name = "gate", .path = BodyPath{}});
        }) == "track.bodies[gate].path");
}

TEST_CASE("A scene of physics 1 refuses by name what that version lacks") {
  const SceneSpec plain = must(load_scene_as_of(1, "weapons"));
  const auto refused = [&](auto change) {
    SceneSpec scene = plain;
    change(scene);
    const Result<Lab> lab = Lab::create(scene);
    return lab ? std::string("nothing") : lab.error().field;
  };
  CHECK(refused([](SceneSpec&) {}) == "nothing");
  CHECK(refused([](SceneSpec& s) { s.rules.cars_touch = false; }) == "rules");
  CHECK(refused([](SceneSpec& s) { s.zones.resize(1); }) == "zones");
  CHECK(refused([](SceneSpec& s) { s.world.zones.resize(1); }) == "zones");
  CHECK(refused([](SceneSpec& s) { s.track = TrackSpec{.gravity = Vec3{}}; }) == "track.gravity");
  CHECK(refused([](SceneSpec& s) {
          s.world.bodies.push_back({.name = "gate", .path = BodyPath{}});
        }) == "bodies[gate].path");
}

TEST_CASE("The world of a released version shows its blows, damage and state") {
  const SceneSpec scene = must(load_scene_as_of(1, "weapons"));
  Lab lab = must(Lab::create(scene));
  const World& world = lab.world();
  const Snapshot start = lab.snapshot();
  const auto between_cars = [](const Blow& blow) {
    return blow.a.car >= 0 && blow.b.car >= 0 && blow.energy > 0.1;
  };
  while (std::ranges::none_of(world.blows(), between_cars) && lab.frame() < scene.frames)
    lab.step();
  const auto blow = std::ranges::find_if(world.blows(), between_cars);
  REQUIRE(blow != world.blows().end());
  CHECK(blow->a.body.starts_with(scene.world.cars[blow->a.car].name));
  CHECK(world.damage(blow->a.car, blow->a.part) + world.damage(blow->b.car, blow->b.part) > 0);
  CHECK(world.contact_count() == world.contacts().size());

  Bytes state;
  StateLegend legend;
  world.save_state(state, &legend);
  const Snapshot snapshot = lab.labelled_snapshot();
  CHECK(std::ranges::equal(state, ByteView(snapshot.state).last(state.size())));
  CHECK(legend.owners.back().name == snapshot.legend.owners.back().name);

  REQUIRE_FALSE(lab.restore(start));
  CHECK(world.blows().empty());
}

TEST_CASE("A mesh keeps the thinnest triangle that physics 1 kept, and its order") {
  const std::vector<Vec3> vertices{{1, 0, 0}, {0, 0, 0}, {0.5, 0, 1.1e-8}, {0, 0, -1e-7}};
  const std::vector<Mesh::Triangle> triangles{{0, 1, 2}, {1, 0, 3}, {2, 1, 0}};
  const Mesh mesh = must(Mesh::build(vertices, triangles));
  CHECK(std::ranges::equal(mesh.vertices(), vertices));
  CHECK(std::ranges::equal(mesh.triangles(), triangles));
}

}  // namespace
}  // namespace pitwall::samples
