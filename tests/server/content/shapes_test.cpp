#include <algorithm>

#include "server/content/convex_hull.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

std::vector<Vec3> prism_points(int sides) {
  std::vector<Vec3> points;
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * pi * i / sides;
    for (const double x : {-0.006, 0.006}) {
      points.push_back({x, 0.016 * cosine(angle), 0.016 * sine(angle)});
    }
  }
  return points;
}

/// Negative if the faces wind inwards.
double signed_volume(const Hull& hull) {
  double volume = 0;
  for (const auto& face : hull.faces) {
    const auto at = [&](std::size_t i) { return hull.vertices[face[i]]; };
    for (std::size_t i = 2; i < face.size(); ++i) volume += dot(at(0), cross(at(i - 1), at(i))) / 6;
  }
  return volume;
}

const std::string tetrahedron_mesh = R"("shapes": [{"mesh": {
    "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [9, 9, 9]],
    "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3], [1, 1, 2]]}}])";

TEST_CASE("A hexagonal prism's hull has eight outward faces and none of its inner points") {
  std::vector<Vec3> points = prism_points(6);
  points.insert(points.end(), {{}, {0.006, 0, 0}, {0, 0.016, 0}});
  const Hull hull = loaded(convex_hull(points));
  CHECK(hull.vertices.size() == 12);
  CHECK(hull.faces.size() == 8);
  CHECK(signed_volume(hull) == Approx(1.5 * std::sqrt(3) * 0.016 * 0.016 * 0.012));
}

TEST_CASE("The order of a hull's points changes nothing") {
  std::vector<Vec3> points = prism_points(9);
  const Hull first = loaded(convex_hull(points));
  for (int turn = 0; turn < 6; ++turn) {
    std::ranges::rotate(points, points.begin() + 5);
    std::reverse(points.begin() + turn, points.end());
    const Hull again = loaded(convex_hull(points));
    CHECK(again.vertices == first.vertices);
    CHECK(again.faces == first.faces);
  }
}

TEST_CASE("A hull with too many corners is simplified to the limit, and keeps its volume") {
  const Hull whole = loaded(convex_hull(prism_points(500)));
  const Hull simple = loaded(simplified_hull(whole.vertices));
  CHECK(simple.vertices.size() <= Hull::max_vertices);
  CHECK(signed_volume(simple) == Approx(signed_volume(whole)).epsilon(0.005));
}

TEST_CASE("Points that hold no volume are refused") {
  CHECK_THAT(load_error(convex_hull({{}, {}, {1, 0, 0}, {0, 1, 0}})), Contains("at least 4"));
  CHECK_THAT(load_error(convex_hull({{}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}})), Contains("flat"));
  for (const double lift : {0.0, 1e-12, 1e-6}) {
    CHECK_THAT(load_error(convex_hull({{}, {1, 0, 0}, {0, 0, 1}, {1, lift, 1}})), Contains("flat"));
  }
}

TEST_CASE("Each kind of shape loads with its sizes and its pose") {
  Warnings warnings;
  const SceneSpec scene = loaded(scene_with_body(R"("shapes": [
      {"box": [1, 2, 3], "position": [4, 5, 6], "rotation": [0, 0, 1, 0]}, {"sphere": 7},
      {"cylinder": {"radius": 8, "width": 9}}, {"capsule": {"radius": 10, "length": 11}},
      {"hull": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0]]}])",
                                                 &warnings));
  const std::vector<Shape>& shapes = scene.world.bodies.at(0).shapes;
  CHECK(std::get<Box>(shapes.at(0).geometry).size == Vec3{1, 2, 3});
  CHECK(shapes[0].pose == Pose{{4, 5, 6}, {0, 0, 1, 0}});
  CHECK(std::get<Sphere>(shapes.at(1).geometry).radius == 7);
  CHECK(std::get<Cylinder>(shapes.at(2).geometry).width == 9);
  CHECK(std::get<Capsule>(shapes.at(3).geometry).length == 11);
  CHECK(std::get<Hull>(shapes.at(4).geometry).vertices.size() == 4);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].message(), Contains("shapes[4].hull: repeated points were dropped: 1"));
}

TEST_CASE("A fixed mesh stays triangles, less those with no area") {
  Warnings warnings;
  const SceneSpec scene =
      loaded(scene_with_body(R"("fixed": true, )" + tetrahedron_mesh, &warnings));
  CHECK(std::get<Mesh>(scene.world.bodies[0].shapes[0].geometry).triangles().size() == 4);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].cause, Contains("no area"));
}

TEST_CASE("A moving mesh becomes the hull of the vertices that it uses, with a warning if hollow") {
  Warnings warnings;
  const SceneSpec scene = loaded(scene_with_body(tetrahedron_mesh, &warnings));
  CHECK(signed_volume(std::get<Hull>(scene.world.bodies[0].shapes[0].geometry)) == Approx(1.0 / 6));
  CHECK(warnings.empty());
  loaded(scene_with_body(edited(tetrahedron_mesh, "[1, 1, 2]", "[1, 2, 4]"), &warnings));
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].cause, Contains("convex hull"));
}

TEST_CASE("A faulty shape is refused with its path") {
  const auto [shape, message] = GENERATE(table<std::string, std::string>({
      {R"({})", "bodies[b].shapes[0]: needs exactly one of box"},
      {R"({"sphere": 1, "box": [1, 1, 1]})", "needs exactly one of"},
      {R"({"box": [1, 0, 1]})", "shapes[0].box: each size must be above 0"},
      {R"({"box": [1, 1]})", "must be three numbers, [x, y, z], not a list of 2"},
      {R"({"box": [1, "0,5", 1]})",
       R"(box[1]: must be a number without quotes, not the text "0,5")"},
      {R"({"sphere": -1})", "sphere: must be above 0, not -1"},
      {R"({"sphere": 1, "rotation": [0, 0, 0, 0]})", "rotation: is a quaternion of length 0"},
      {R"({"cylinder": {"radius": 1}})", "cylinder.width: is missing"},
      {R"({"mesh": "wheel.glb"})", "wheel.glb: does not exist"},
      {R"({"mesh": {"vertices": [[0,0,0], [1,0,0], [0,1,0]], "triangles": [[1, 2, 3]]}})",
       "triangles[0][2]: must be a whole number from 0 to 2, not 3"},
  }));
  CHECK_THAT(load_error(scene_with_body("\"shapes\": [" + shape + "]")), Contains(message));
}

}  // namespace
}  // namespace pitwall::testing
