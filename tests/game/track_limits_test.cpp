#include <filesystem>
#include <random>

#include <catch2/catch.hpp>

#include "server/base/files.hpp"
#include "sim/race/density.hpp"
#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

using Catch::Matchers::Contains;

BodySpec brick(int number, Vec3 position, bool fixed = false) {
  return {.name = "brick" + std::to_string(number),
          .pose = {position},
          .shapes = {{{}, Box{{0.04, 0.02, 0.02}}}},
          .fixed = fixed};
}

/// Bricks that touch, ten to a course.
TrackSpec with_wall(int bricks) {
  TrackSpec track = straight(10);
  for (int i = 0; i < bricks; ++i) {
    const int course = i / 10;
    track.bodies.push_back(brick(i, {0.04 * (i % 10) - 0.18, 0.01 + 0.02 * course, -5}));
  }
  return track;
}

/// Joins the bricks in chains of `links`, each of which hangs from the world.
TrackSpec with_chains(int bricks, int links) {
  TrackSpec track = with_wall(bricks);
  for (int i = 0; i < bricks; ++i) {
    track.joints.push_back({.name = "link" + std::to_string(i),
                            .a = i % links == 0 ? "world" : track.bodies[i - 1].name,
                            .b = track.bodies[i].name});
  }
  return track;
}

/// Sweeps a cross-section, in x and y, about a vertical axis through the origin.
BodySpec bend(std::span<const Vec3> section, std::uint32_t facets, double angle) {
  std::vector<Vec3> vertices;
  std::vector<Mesh::Triangle> triangles;
  const auto count = static_cast<std::uint32_t>(section.size());
  for (std::uint32_t facet = 0; facet <= facets; ++facet) {
    for (std::uint32_t i = 0; i < count; ++i) {
      vertices.push_back(rotate(rotation_by({0, angle * facet / facets, 0}), section[i]));
      if (facet == facets || i + 1 == count) continue;
      const std::uint32_t here = facet * count + i;
      triangles.push_back({here, here + 1, here + count});
      triangles.push_back({here + 1, here + count + 1, here + count});
    }
  }
  return {.name = "bend",
          .pose = {{5, 0, 0}},
          .shapes = {{{}, sure(Mesh::build(vertices, triangles))}},
          .fixed = true};
}

/// Half a turn of three 115 mm lanes, between solid fences 5 mm thick.
TrackSpec with_three_lanes(std::uint32_t facets) {
  std::vector<Vec3> section;
  for (int fence = 0; fence < 4; ++fence) {
    const double x = 0.235 + 0.12 * fence;
    section.insert(section.end(), {{x, 0}, {x, 0.05}, {x + 0.005, 0.05}, {x + 0.005, 0}});
  }
  TrackSpec track = straight(10);
  track.bodies.push_back(bend(section, facets, pi));
  return track;
}

/// What both the check and a race say.
std::string verdict(const TrackSpec& track) {
  const MaybeError error = check_race_limits(track);
  const Result<Race> race = Race::create({.track = track, .cars = {car("control")}});
  REQUIRE(error.has_value() == !race);
  if (!error) return "accepted";
  CHECK(race.error().message() == error->within("track").message());
  return error->message();
}

TEST_CASE("A track with too many loose bodies is refused with the count and the limit") {
  CHECK(verdict(with_wall(24)) == "accepted");
  CHECK(verdict(with_wall(500)) ==
        "bodies: the number of bodies that are not fixed is 500, but a race allows at most 24");
  CHECK_THAT(verdict(with_chains(300, 300)), Contains("is 300, but a race allows at most 24"));
}

TEST_CASE("A thousand boxes with no position are refused whether loose or fixed") {
  const bool fixed = GENERATE(false, true);
  TrackSpec track = straight(10);
  for (int i = 0; i < 1000; ++i) track.bodies.push_back(brick(i, {}, fixed));
  CHECK_THAT(verdict(track), Contains(fixed ? "fixed shapes in the 240 mm cube at" : "not fixed") &&
                                 Contains("is 1000, but a race allows at most"));
}

TEST_CASE("A track's shapes and joints and speeds are limited") {
  TrackSpec track = with_wall(1);
  std::vector<Shape>& shapes = track.bodies[0].shapes;
  SECTION("loose shapes") {
    shapes.resize(33, Shape(shapes[0]));
    CHECK_THAT(verdict(track), Contains("shapes that are not fixed is 33"));
  }
  SECTION("loose hull vertices") {
    shapes.assign(5, {{}, Hull{std::vector<Vec3>(205)}});
    CHECK_THAT(verdict(track), Contains("hull vertices that are not fixed is 1025"));
  }
  SECTION("fixed shapes") {
    track.bodies[0].fixed = true;
    shapes.resize(4095, Shape(shapes[0]));
    CHECK_THAT(verdict(track), Contains("the number of fixed shapes is 4097"));
  }
  SECTION("constraints") {
    track = with_chains(24, 1);
    track.joints[0].axes[0] = {.locked = false, .min = -1, .max = 1};
    CHECK_THAT(verdict(track),
               Contains("joints: the number of locked axes, limits and drives is 145"));
  }
  SECTION("a body's speed") {
    track.bodies[0].velocity = {0, -26, 0};
    CHECK_THAT(verdict(track), Contains("bodies[brick0].velocity: the speed in m/s is 26"));
  }
  SECTION("a body's spin") {
    track.bodies[0].spin = {101, 0, 0};
    CHECK_THAT(verdict(track), Contains("bodies[brick0].spin: the spin in rad/s is 101"));
  }
  SECTION("a motor's speed") {
    track = with_chains(1, 1);
    track.joints[0].axes[3] = {.locked = false, .drive = MotorDrive{-101, 1}};
    CHECK_THAT(verdict(track),
               Contains("joints[link0].twist.drive.velocity: the spin in rad/s is 101"));
  }
  SECTION("joints") {
    track.joints.assign(25, {.a = "world", .b = "brick0"});
    CHECK_THAT(verdict(track), Contains("joints: the number of joints is 25"));
  }
}

TEST_CASE("A mechanism is limited and the world links no two of them") {
  CHECK(verdict(with_chains(24, 12)) == "accepted");
  CHECK(verdict(with_chains(13, 13)) ==
        "joints[link0]: the number of joints in its mechanism is 13, but a race allows at most 12");
}

TEST_CASE("One body may carry twelve hinges but not eleven welds") {
  TrackSpec track = with_chains(12, 12);
  for (JointSpec& joint : std::span(track.joints).subspan(1)) joint.a = "brick0";
  track.joints.pop_back();
  CHECK(verdict(track) ==
        "bodies[brick0]: the number of locked axes, limits and drives in its joints is 66, but a "
        "race allows at most 64");
  track.joints.push_back({.name = "last", .a = "brick0", .b = "brick11"});
  for (JointSpec& joint : track.joints) joint.axes[3].locked = false;
  CHECK(verdict(track) == "accepted");
}

TEST_CASE("Loose bodies may start inside each other only if they do not collide") {
  TrackSpec track = with_wall(2);
  track.bodies[1].pose.position.x -= 0.005;
  CHECK(verdict(track) ==
        "bodies[brick1].position: it starts inside \"brick0\", and the depth in mm is 5, but a "
        "race allows at most 1");
  track.joints.push_back({.name = "pin", .a = "brick0", .b = "brick1"});
  CHECK(verdict(track) == "accepted");
  track.joints[0].collide = true;
  CHECK_THAT(verdict(track), Contains("it starts inside"));
}

TEST_CASE("A real-size three-lane mesh may race with facets of one degree but not a tenth") {
  CHECK(verdict(with_three_lanes(180)) == "accepted");
  CHECK_THAT(verdict(with_three_lanes(1800)),
             Contains("triangles in the 240 mm cube at [") && Contains("at most 3072"));
}

TEST_CASE("A large loose body widens the region in which triangles are counted") {
  TrackSpec track = with_three_lanes(180);
  track.bodies.push_back(brick(0, {0, 1, -5}));
  track.bodies.back().shapes[0].geometry = Box{{1.5, 0.01, 1}};
  CHECK_THAT(verdict(track), Contains("in the 1500 mm cube") && Contains("as large as \"brick0\""));
}

TEST_CASE("Track limits bind the loaders of races and not scenes") {
  std::string bodies;
  for (int i = 0; i < 25; ++i) {
    bodies += (i == 0 ? "" : ",") + (R"({"name": ")" + std::to_string(i)) +
              R"(", "shapes": [{"sphere": 0.01}], "position": [)" + std::to_string(i) + ", 1, 0]}";
  }
  const std::string file = std::filesystem::absolute("too-many-balls.track.json");
  REQUIRE_FALSE(write_file(file, R"({"closed": false, "bodies": [)" + bodies +
                                     R"(], "route": [{"position": [0, 0, 0]},
                                                     {"position": [0, 0, -9]}]})"));
  const std::string refusal =
      file +
      ": bodies: the number of bodies that are not fixed is 25, but a race allows at most 24";
  CHECK(load_track(file).error().message() == refusal);
  CHECK(load_any(file, Limits::race).error().message() == refusal);
  const auto track = std::get<TrackSpec>(sure(load_any(file, Limits::none)));
  std::filesystem::remove(file);
  CHECK(Lab::create({.track = track}));
}

TEST_CASE("A race of physics 1 has no track limits") {
  CHECK(Race::create({.physics_version = 1, .track = with_wall(40), .cars = {car("control")}}));
}

TEST_CASE("The search for a dense cube agrees with counting every cube") {
  const int seed = GENERATE(range(0, 10));
  std::mt19937 random(seed);
  const auto draw = [&](unsigned below) {
    const auto one = [&] { return static_cast<double>(random() % below); };
    return Vec3{one(), one(), one()};
  };
  std::vector<Bounds> boxes(60);
  for (Bounds& box : boxes) {
    box.lower = draw(12) - Vec3{5.5, 5.5, 5.5};
    box.upper = box.lower + draw(5);
  }
  const auto meeting = [&](Vec3 centre) -> std::size_t {
    const Bounds cube = Bounds::around(centre, {1.5, 1.5, 1.5});
    return std::ranges::count_if(boxes, [&](const Bounds& box) { return box.overlaps(cube); });
  };
  std::size_t most = 0;
  for (int x = -8; x < 11; ++x) {
    for (int y = -8; y < 11; ++y) {
      for (int z = -8; z < 11; ++z) most = std::max(most, meeting({x + 0.5, y + 0.5, z + 0.5}));
    }
  }
  CHECK_FALSE(sure(find_dense_cube(boxes, 3, most)));
  const DenseCube found = sure(find_dense_cube(boxes, 3, most - 1)).value();
  CHECK(found.boxes == most);
  CHECK(meeting(found.centre) == most);
}

}  // namespace
}  // namespace pitwall::garage
