#include <fnmatch.h>

#include <map>

#include "tests/determinism/brawl.hpp"
#include "tests/determinism/field_walk.hpp"

namespace pitwall::samples {
namespace {

bool matches_any(const std::string& path, std::initializer_list<const char*> patterns) {
  return std::ranges::any_of(
      patterns, [&](const char* pattern) { return fnmatch(pattern, path.c_str(), 0) == 0; });
}

/// `a[b].c` becomes `a.c`.
std::string without_subscripts(std::string path) {
  for (std::size_t open = 0; (open = path.find('[')) != std::string::npos;) {
    path.erase(open, path.find(']', open) + 1 - open);
  }
  return path;
}

/// Whether a refusal names the changed field, a hashed piece that holds it, or a piece of it.
bool names_field(const std::string& refused, const std::string& changed) {
  if (changed.ends_with("physics_version")) return refused == "physics_version";
  std::string path = changed;
  for (const std::string_view holder : {".car.", ".pose.", ".effects."}) {
    const std::size_t at = path.find(holder);
    if (at != std::string::npos) path.replace(at, holder.size(), ".");
  }
  // A part that goes, or changes its name or kind, may take its hinge or weapon with it.
  if (refused.ends_with(".hinges.count")) {
    return matches_any(path, {"*.parts.count", "*.type", "*.chassis_mount"});
  }
  if (refused.ends_with(".weapon"))
    return matches_any(path, {"*.parts.count", "*.type", "*.weapon"});
  // What is renamed is refused under its new name.
  if (path.ends_with("].name")) return refused.starts_with(path.substr(0, path.rfind('[') + 1));
  return path.starts_with(refused) || refused.starts_with(path);
}

/// Every kind of weapon, shape and drive, a fixed body, a timed one and a zone.
SceneSpec scene_of_everything() {
  SceneSpec scene = must(load_scene("obstacles"));
  WorldSpec& world = scene.world;
  world.cars.clear();
  for (const char* name : {"control", "heavy", "speed"}) {
    world.cars.push_back(
        {name, must(load_car(name)), {{0.5 * static_cast<double>(world.cars.size()), 0.02, 1}}});
  }
  world.cars[0].broken = {world.cars[0].car.parts.back().name};
  const std::array<Vec3, 4> corners{{{0, 0, 0}, {1, 0, 0}, {0, 0.1, 1}, {1, 0.1, 1}}};
  const std::array<Mesh::Triangle, 2> triangles{{{0, 1, 2}, {1, 3, 2}}};
  world.bodies.push_back(
      {"ramp", {{5, 0, 0}}, {{{}, must(Mesh::build(corners, triangles))}}, {}, true});
  world.bodies.push_back({"toy", {{-5, 1, 0}}, {{{}, Sphere{0.01}}, {{}, Capsule{0.01, 0.1}}}});
  JointSpec leash{"leash", "world", "toy", {{-5, 1, 0}}};
  for (AxisSpec& axis : leash.axes) axis = {false, -0.5, 0.5, 0.01, MotorDrive{0.1, 0.1}};
  leash.axes[3] = {.locked = false};
  world.joints.push_back(leash);
  world.bodies.push_back({"marble", {{-7, 1, 0}}, {{{}, Sphere{0.01}}}});
  world.bodies.push_back({.name = "lift",
                          .pose = {{-9, 1, 0}},
                          .shapes = {{{}, Sphere{0.01}}},
                          .path = BodyPath{{{1, {0, 1, 0}}, {2}}, Repeat::reverse}});
  world.zones.push_back({"pad", {{{{0, 0, 9}}, 1, 1}, {{{0, 0, 8}}, 1, 1}, {{{0, 0, 7}}, 1, 1}}});
  return scene;
}

/// Changes each field of `spec`, and restores the unchanged world's snapshot into what `build` then
/// gives. It must be refused, unless `is_free` says that the field is state or has no effect, and
/// then the world must go on as the unchanged one does.
template <class Spec, class Build, class Step>
void check_every_field(Spec& spec, Build build, Step step, bool (*is_free)(const std::string&),
                       bool (*is_named)(const std::string& refused, const std::string& path)) {
  auto original = must(build());
  step(original);
  const Snapshot snapshot = original.snapshot();
  step(original);

  std::map<std::string, bool> built;
  FieldWalk([&](const std::string& path) {
    CAPTURE(path);
    bool& any_built = built[without_subscripts(path)];
    auto changed = build();
    if (!changed) return false;
    any_built = true;
    const std::uint64_t before = changed->hash();
    if (const MaybeError refusal = changed->restore(snapshot)) {
      CAPTURE(refusal->message());
      CHECK(is_named(refusal->field, path));
      CHECK_THAT(refusal->cause,
                 Catch::StartsWith("the snapshot has ") && Catch::Contains("this world has "));
      CHECK(changed->hash() == before);
    } else {
      CHECK(is_free(path));
      step(*changed);
      CHECK(changed->hash() == original.hash());
    }
    return true;
  }).walk("", spec);

  CHECK(built.size() > 40);
  for (const auto& [path, any_built] : built) {
    CAPTURE(path);
    // A straight cannot be closed or lapped, and no car starts without its road.
    // Physics 1 refuses this content, so the versions have a test of their own.
    CHECK((any_built || path.ends_with("physics_version") ||
           matches_any(path, {"cars.broken", "track.closed", "track.road", "laps"})));
  }
}

TEST_CASE("A change to any field of a world's config or topology is refused by name") {
  SceneSpec scene = scene_of_everything();
  const auto is_free = [](const std::string& path) {
    if (matches_any(path, {"bodies\\[ramp\\].pose.*", "bodies\\[lift\\].pose.*"})) return false;
    // A lab takes these from the scene's rules.
    if (matches_any(path, {"skills.*", "cars_touch"})) return true;
    return matches_any(without_subscripts(path),
                       {"cars.pose.*", "cars.velocity.*", "cars.broken*", "cars.car.name",
                        "bodies.pose.*", "bodies.velocity.*", "bodies.spin.*"}) ||
           matches_any(path, {"bodies\\[ramp\\].*_damping", "joints\\[p*\\].[xyz].compliance",
                              "joints\\[p*\\].swing_?.compliance"});
  };
  check_every_field(
      scene.world, [&] { return Lab::create(scene); },
      [](Lab& lab) {
        for (int i = 0; i < 3; ++i) lab.step();
      },
      is_free, names_field);
}

TEST_CASE("A change to any field of a race's setup is refused") {
  RaceSetup setup = sprint_setup(3);
  std::vector<Shape>& shapes = setup.cars[0].parts[0].shapes;
  shapes.push_back(shapes[0]);
  setup.rules.respawn.limit = 2;
  setup.rules.points = {5, 3};
  setup.rules.teams = {{"three", {0, 1, 2, 4}}, {"spare", {7}}};
  check_every_field(
      setup, [&] { return Race::create(setup); }, [](Race& race) { race.step({}); },
      [](const std::string& path) {
        return matches_any(without_subscripts(path), {"track.name", "cars.name"}) ||
               // No road follows an open route's last point.
               matches_any(path, {"track.route\\[2\\].surface.*", "track.route\\[2\\].wall.*"});
      },
      // The world knows a car by its place on the grid, and a route's walls as a body.
      [](const std::string& refused, const std::string& path) {
        if (path == "cars.count") return refused == "seats";
        if (path.starts_with("cars[")) return refused.starts_with("cars[");
        if (path.starts_with("track.")) return matches_any(refused, {"track.*", "bodies*"});
        if (path.starts_with("rules.")) return refused.starts_with("rules.");
        return refused == path;
      });
}

}  // namespace
}  // namespace pitwall::samples
