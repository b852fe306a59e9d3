#include "sim/collision/triangle_mesh.hpp"

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

TEST_CASE("A mesh is welded, and loses its triangles that have no area") {
  const std::vector<Vec3> vertices{{0, 0, 0}, {1, 0, 0}, {0, 0, 1},
                                   {1, 0, 0}, {1, 0, 1}, {2, 0, 0}};
  const std::vector<Mesh::Triangle> triangles{{0, 1, 2}, {3, 4, 2}, {0, 1, 5}, {1, 3, 2}};
  const auto mesh = Mesh::build(vertices, triangles);
  REQUIRE(mesh);
  CHECK(mesh->vertices().size() == 4);
  CHECK(mesh->triangles().size() == 2);
  const auto again = Mesh::build(mesh->vertices(), mesh->triangles());
  CHECK(TriangleMesh::of(*again).content_hash() == TriangleMesh::of(*mesh).content_hash());
}

TEST_CASE("A mesh that cannot be used is refused by field") {
  std::vector<Vec3> vertices{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}};
  const auto field = [&](const std::vector<Mesh::Triangle>& triangles) {
    return Mesh::build(vertices, triangles).error().field;
  };
  CHECK(field({{0, 1, 2}, {0, 1, 3}}) == "triangles[1]");
  CHECK(field({{0, 1, 1}}) == "triangles");
  CHECK(field(std::vector<Mesh::Triangle>(Mesh::max_triangles + 1, {0, 1, 2})) == "triangles");
  vertices[2].y = std::nan("");
  CHECK(field({{0, 1, 2}}) == "vertices[2]");
}

TEST_CASE("The tree finds the triangles that a search of them all finds") {
  Dice dice(3);
  Triangles soup;
  for (int i = 0; i < 500; ++i) {
    const Vec3 at = dice.vector(1);
    soup.add(at, at + dice.vector(0.2), at + dice.vector(0.2));
  }
  const Mesh mesh = std::get<Mesh>(soup.shape().geometry);
  for (int trial = 0; trial < 30; ++trial) {
    const Bounds region = Bounds::around(dice.vector(1), {0.3, 0.2, 0.25});
    std::vector<std::uint32_t> expected;
    for (std::uint32_t i = 0; i < mesh.triangles().size(); ++i) {
      Bounds bounds;
      for (const std::uint32_t corner : mesh.triangles()[i]) bounds.add(mesh.vertices()[corner]);
      if (bounds.overlaps(region)) expected.push_back(i);
    }
    std::vector<std::uint32_t> found;
    TriangleMesh::of(mesh).find(region, found);
    CHECK(found == expected);
  }
}

TEST_CASE("A car drives straight over a mesh of 500000 triangles") {
  Triangles floor;
  floor.add_floor({-5, 0, -9.8}, {5, 0, 0.2}, 0.02);
  WorldSpec spec = car_on_ground();
  spec.bodies.push_back(fixed("floor", floor.shape()));
  REQUIRE(std::get<Mesh>(spec.bodies[0].shapes[0].geometry).triangles().size() == 500'000);
  spec.ground.reset();
  const Vec3 on_mesh = run(spec, 150).car(0).pose.position;
  CHECK(length(on_mesh - run(car_on_ground(), 150).car(0).pose.position) < 1e-4);
}

}  // namespace pitwall::test
