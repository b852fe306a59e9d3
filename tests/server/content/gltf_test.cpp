#include "pitwall/protocol/content.hpp"
#include "server/content/decimate.hpp"
#include "tests/server/content/glb_writer.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

/// Two triangles that face up.
const SubMesh square_floor{.vertices = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, -1}, {1, 0, 1}},
                           .triangles = {{0, 1, 2}, {2, 1, 3}}};

SubMesh tetrahedron_at(double x, double size = 1) {
  return {.vertices = {{x, 0, 0}, {x + size, 0, 0}, {x, size, 0}, {x, 0, size}},
          .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

class MeshFolder : public Scratch {
 public:
  /// A track with one body, whose shapes name these bytes as `m.glb`.
  Result<TrackSpec> track(const std::string& bytes, bool fixed = true,
                          const std::string& shapes = R"({"mesh": "m.glb"})") {
    write("m.glb", bytes);
    return load_track(
        write("t.track.json", fmt::format(R"({{"closed": false, "route": [{{"position": [0, 0, 0]}},
          {{"position": [0, 0, -9]}}], "bodies": [{{"name": "b", "fixed": {}, "shapes": [{}]}}]}})",
                                          fixed, shapes)),
        {}, &warnings);
  }
  Mesh mesh(const std::string& bytes) {
    return std::get<Mesh>(loaded(track(bytes)).bodies.at(0).shapes.at(0).geometry);
  }
  bool bakes_as_the_floor(const std::string& bytes) {
    const Content expected = bake_track(loaded(track(GlbWriter::glb_of(square_floor))));
    return std::ranges::equal(bake_track(loaded(track(bytes))).bytes(), expected.bytes());
  }

  Warnings warnings;
};

TEST_CASE("A floor under a mirrored node still faces up") {
  const Mesh mesh = MeshFolder().mesh(GlbWriter::glb_of(
      square_floor, R"({"scale":[-1,1,1],"children":[1]},{"mesh":0,"translation":[3,0,0]})"));
  REQUIRE(mesh.triangles().size() == 2);
  for (const auto [a, b, c] : mesh.triangles()) {
    const std::span<const Vec3> at = mesh.vertices();
    CHECK(cross(at[b] - at[a], at[c] - at[a]) == Vec3{0, 4, 0});
    CHECK(at[a].x <= -2);
  }
}

TEST_CASE("A mesh bakes to the same bytes however its numbers are stored") {
  MeshFolder folder;
  GlbWriter file;
  const std::vector<Vec3>& v = square_floor.vertices;
  const std::size_t points = file.positions(v);
  const auto indexed = [&](std::size_t positions, const auto& corners, int mode = 4) {
    return GlbWriter::primitive(
        positions, fmt::format(R"(,"mode":{},"indices":{})", mode, file.indices(corners)));
  };
  const Bytes list{0, 1, 2, 2, 1, 3};

  const std::size_t woven =
      file.view(std::vector<float>{9, -1, 0, -1, 9, -1, 0, 1, 9, 1, -0.0F, -1, 9, 1, 0, 1},
                R"(,"byteStride":16)");
  const std::size_t quantized = file.view(
      std::vector<std::int8_t>{-127, 0, -128, 0, -127, 0, 127, 0, 127, 0, -127, 0, 127, 0, 127, 0},
      R"(,"byteStride":4)");
  const std::size_t patched = file.view(std::vector<float>{-1, 0, -1, 7, 7, 7, 1, 0, -1, 1, 0, 1});
  const std::size_t places = file.view(Bytes{1});
  const std::string sparse = fmt::format(
      R"(,"sparse":{{"count":1,"indices":{{"bufferView":{},"componentType":5121}},"values":{{"bufferView":{}}}}})",
      places, file.view(std::vector<float>{-1, 0, 1}));

  for (const std::string& primitives : {
           indexed(points, list),
           indexed(points, std::vector<std::uint16_t>{3, 2, 1, 1, 2, 0}),
           GlbWriter::primitive(file.positions({v[0], v[1], v[2], v[2], v[1], v[3]})),
           GlbWriter::primitive(points, R"(,"mode":5)"),
           indexed(points, Bytes{0, 1, 2, 2, 2, 2, 2, 1, 3}, 5),
           indexed(points, Bytes{1, 3, 2, 0}, 6),
           indexed(points, Bytes{2, 1, 3}) + ',' + indexed(points, Bytes{0, 1, 2}),
           indexed(points, list) + ',' + indexed(points, Bytes{0, 3, 1, 2}, 1),
           indexed(file.accessor(woven, GlbWriter::real, 4, "VEC3", R"(,"byteOffset":4)"), list),
           indexed(file.accessor(quantized, 5120, 4, "VEC3", R"(,"normalized":true)"), list),
           indexed(file.accessor(patched, GlbWriter::real, 4, "VEC3", sparse), list),
       }) {
    INFO(primitives);
    CHECK(folder.bakes_as_the_floor(file.glb(GlbWriter::scene(primitives))));
  }
  CHECK(folder.warnings.empty());
}

TEST_CASE("A mesh bakes to the same bytes however its nodes place it") {
  MeshFolder folder;
  CHECK(folder.bakes_as_the_floor(GlbWriter::glb_of(square_floor, R"(
      {"translation":[0,-4,0],"scale":[2,2,2],"children":[1]},
      {"matrix":[-0.5,0,0,0, 0,0.5,0,0, 0,0,-0.5,0, 0,1,0,1],"children":[2]},
      {"rotation":[0,1,0,0],"translation":[0,2,0],"mesh":0},
      {"name":"not in the scene","mesh":0})")));

  GlbWriter file;
  const std::size_t moves = file.positions(square_floor.vertices);
  const std::string morphed = edited(file.primitive(square_floor), "},",
                                     fmt::format(R"(}},"targets":[{{"POSITION":{}}}],)", moves));
  CHECK(folder.bakes_as_the_floor(
      file.glb(GlbWriter::scene(morphed, R"({"mesh":0,"weights":[1],"scale":[0.5,0.5,0.5]})"))));
}

TEST_CASE("A glTF file reads as its GLB does, whatever it says of textures and lights") {
  MeshFolder folder;
  GlbWriter file;
  const std::string members =
      GlbWriter::scene(file.primitive(square_floor)) +
      R"(,"images":[{"uri":"lost.png"}],"extensionsRequired":["KHR_lights_punctual"])";
  folder.write("my floor.bin", file.buffer());
  CHECK(folder.bakes_as_the_floor("\xef\xbb\xbf" + file.gltf(members, "my%20floor.bin")));
  CHECK_THAT(load_error(folder.track(file.gltf(members, "lost.bin"))), Contains("lost.bin"));
}

TEST_CASE("A file with an unknown compression is refused by name, with how to export it again") {
  const std::string name = "KHR_meshopt_compression";
  const std::string error = load_error(MeshFolder().track(GlbWriter().glb(
      GlbWriter::scene(GlbWriter::primitive(0)) + R"(,"extensionsRequired":[")" + name + "\"]")));
  CHECK_THAT(error, Contains("bodies[b].shapes[0].mesh: ") && Contains("m.glb: needs " + name) &&
                        Contains("export it again with Draco"));
}

TEST_CASE("A damaged or foreign mesh file is refused with the cause") {
  MeshFolder folder;
  const std::string good = GlbWriter::glb_of(square_floor);
  const auto with_nodes = [](const char* nodes) { return GlbWriter::glb_of(square_floor, nodes); };
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "is not a GLB or glTF file"},
           {"v 0 0 0\nf 1 1 1\n", "File > Export > glTF 2.0"},
           {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
           {good.substr(0, good.size() - 4), "cut short"},
           {edited(good, R"("2.0")", R"("1.0")"), "is not glTF 2.0"},
           {edited(good, R"("count":4)", R"("count":9)"), "runs past the end of buffer view 0"},
           {edited(good, R"("count":4)", R"("count":3)"), "names vertex 3, but has 3"},
           {edited(good, R"("POSITION":0)", R"("POSITION":7)"), "names accessor 7"},
           {with_nodes(R"({"mesh":0,"children":[0]})"), "is its own"},
           {with_nodes(R"({"mesh":0,"scale":[1,1]})"), "malformed node transform"},
           {with_nodes(R"({"name":"camera"})"), "has no triangles"},
           {GlbWriter::glb_of(tetrahedron_at(std::nan(""))), "not finite"}}) {
    CHECK_THAT(load_error(folder.track(bytes)), Contains("m.glb: ") && Contains(cause));
  }
  CHECK_THAT(load_error(folder.track(good, true, R"({"mesh": ".\\M.GLB"})")),
             Contains(R"(did you mean "m.glb"?)"));
}

TEST_CASE("Too many triangles are refused before any is decoded, and all of a file's count") {
  MeshFolder folder;
  GlbWriter file;
  const std::size_t absent = file.accessor(file.view(std::vector<float>{0}), GlbWriter::real,
                                           3 * (Mesh::max_triangles - 1), "VEC3");
  const std::string nearly_too_many = file.glb(GlbWriter::scene(GlbWriter::primitive(absent)));
  CHECK_THAT(load_error(folder.track(nearly_too_many)), Contains("runs past the end"));
  CHECK_THAT(load_error(folder.track(nearly_too_many, false)), Contains("more than the 50000 "));
  folder.write("floor.glb", GlbWriter::glb_of(square_floor));
  CHECK_THAT(load_error(folder.track(nearly_too_many, true,
                                     R"({"mesh": "floor.glb"}, {"mesh": "m.glb"})")),
             Contains("more than the 499998 triangles"));
}

TEST_CASE("A moving mesh becomes a proxy for each sub-mesh, in one order") {
  MeshFolder folder;
  GlbWriter file;
  SubMesh painted = tetrahedron_at(4);
  SubMesh its_base = painted;
  painted.triangles.erase(painted.triangles.begin());
  its_base.triangles.resize(1);
  std::vector primitives{file.primitive(tetrahedron_at(2)), file.primitive(painted),
                         file.primitive(tetrahedron_at(0)), file.primitive(its_base)};
  for (int order = 0; order < 2; ++order, std::ranges::reverse(primitives)) {
    const std::string bytes =
        file.glb(GlbWriter::scene(fmt::to_string(fmt::join(primitives, ","))));
    std::vector<double> starts;
    const TrackSpec track = loaded(folder.track(bytes, false));
    for (const Shape& shape : track.bodies.at(0).shapes) {
      starts.push_back(std::get<Hull>(shape.geometry).vertices.front().x);
    }
    CHECK(starts == std::vector<double>{0, 2, 4});
  }
  CHECK_THAT(load_error(folder.track(
                 GlbWriter::glb_of(square_floor, R"({"mesh":0,"name":"Decal"})"), false)),
             Contains(R"("Decal": is flat)"));
}

TEST_CASE("A flat sub-mesh of something that moves is left out, with a warning") {
  // Tilted before it is stored, so that rounding takes its corners out of one plane.
  const Quat tilt = GENERATE(Quat{}, normalized(Quat{0.3, 0.1, 0.7, 0.6}));
  SubMesh decal = square_floor;
  for (Vec3& corner : decal.vertices) corner = rotate(tilt, corner * 0.013) + Vec3{0.1, 0.2, 0.3};
  GlbWriter file;
  const std::string solid = file.primitive(tetrahedron_at(0));
  MeshFolder folder;
  const TrackSpec track =
      loaded(folder.track(file.glb(GlbWriter::scene(solid + ',' + file.primitive(decal),
                                                    R"({"mesh":0,"name":"Shell"})")),
                          false));
  REQUIRE(track.bodies.at(0).shapes.size() == 1);
  CHECK(extent_of(std::get<Hull>(track.bodies[0].shapes[0].geometry).vertices) == 1);
  REQUIRE(folder.warnings.size() == 1);
  CHECK_THAT(folder.warnings[0].cause,
             Contains(R"("Shell": a flat sub-mesh)") && Contains("left out"));
}

TEST_CASE("A tile that is used 22 times draws its warning once, with its extent") {
  SubMesh tile = square_floor;
  tile.triangles.push_back({0, 0, 1});
  std::vector<std::string> shapes(22);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    shapes[i] = fmt::format(R"({{"mesh": "m.glb", "position": [{}, 0, 0]}})", 2 * i);
  }
  MeshFolder folder;
  loaded(folder.track(GlbWriter::glb_of(tile), true, fmt::format("{}", fmt::join(shapes, ","))));
  REQUIRE(folder.warnings.size() == 1);
  CHECK_THAT(folder.warnings[0].message(),
             Contains("bodies[b].shapes[0].mesh: triangles with no area") &&
                 Catch::EndsWith("(in 22 places, up to bodies[b].shapes[21].mesh)"));
}

TEST_CASE("A part in millimetres is refused with advice that cures it") {
  const Scratch folder;
  folder.write("shell.glb",
               GlbWriter::glb_of({.vertices = {{0, 0, -60}, {0, 0, 55}, {20, 0, 0}, {0, 9, 0}},
                                  .triangles = tetrahedron_at(0).triangles}));
  const auto car = [&](const std::string& keys) {
    return load_car(folder.write(
        "c.car.json", plain_car_with(R"("shapes": [{"mesh": "shell.glb")" + keys + "}]")));
  };
  CHECK_THAT(load_error(car("")), Contains("parts[shell]: is 115 m across") &&
                                      Contains("millimetres") && Contains(R"("scale": 0.001)"));
  const Shape shell = loaded(car(R"(, "scale": 0.001)")).parts.at(1).shapes.at(0);
  CHECK(extent_of(std::get<Hull>(shell.geometry).vertices) == Approx(0.115));
}

TEST_CASE("A track in millimetres draws a warning") {
  MeshFolder folder;
  folder.mesh(GlbWriter::glb_of(square_floor, R"({"mesh":0,"scale":[200,1,9000]})"));
  REQUIRE(folder.warnings.size() == 1);
  CHECK_THAT(folder.warnings[0].cause, Contains("18000 m across") && Contains("millimetres"));
}

TEST_CASE("A look of 40 m draws a warning on a moving body, and none on a fixed one") {
  const bool fixed = GENERATE(false, true);
  MeshFolder folder;
  loaded(folder.track(GlbWriter::glb_of(square_floor, R"({"mesh":0,"scale":[1,1,20]})"), fixed,
                      R"({"sphere": 0.1}], "look": [{"mesh": "m.glb"})"));
  CHECK(folder.warnings.size() == (fixed ? 0 : 1));
}

TEST_CASE("A look is baked with its part and changes nothing in a race") {
  const Scratch folder;
  folder.write("big.glb", GlbWriter::glb_of(tetrahedron_at(-0.5)));
  const std::string shapes = R"("shapes": [{"box": [0.048, 0.026, 0.09]}])";
  const auto place_after_a_second = [](const CarSpec& car) {
    Race race = loaded(Race::create({.track = loaded(load_track("oval")), .cars = {car}}));
    while (race.frame() < 240) race.step({});
    return race.world().car(0).pose;
  };
  const Pose bare = place_after_a_second(loaded(load_car(example_path("plain.car.json"))));
  for (const char* look : {R"("look": "big.glb", )", R"("look": [{"mesh": "big.glb"}], )"}) {
    const CarSpec read =
        loaded(load_car(folder.write("c.car.json", plain_car_with(look + shapes))));
    const CarSpec car = loaded(unbake_car(bake_car(read).bytes()));
    CHECK(std::get<Mesh>(car.parts.at(1).look.at(0).geometry).triangles().size() == 4);
    CHECK(place_after_a_second(car) == bare);
  }
}

TEST_CASE("The car that a player uploads holds its meshes and no path") {
  const Content upload = [] {
    const Scratch folder;
    folder.write("shell.glb", GlbWriter::glb_of(tetrahedron_at(0, 0.02)));
    return bake_car(loaded(load_car(folder.write(
        "c.car.json",
        plain_car_with(R"("shapes": [{"mesh": "shell.glb"}], "look": "shell.glb")")))));
  }();
  CHECK_THAT(std::string(upload.bytes().begin(), upload.bytes().end()), !Contains(".glb"));
  const Shape shell = loaded(unbake_car(upload.bytes())).parts.at(1).shapes.at(0);
  CHECK(std::get<Hull>(shell.geometry).vertices.size() == 4);
  const std::string json = plain_car_with(R"("shapes": [{"mesh": "shell.glb"}])");
  CHECK(load_error(unbake_car(Bytes(json.begin(), json.end()))) == "not a baked car");
}

/// The height of the mesh over a point of the ground, if it covers that point.
std::optional<double> height_over(const Mesh& mesh, Vec3 point) {
  for (const auto [a, b, c] : mesh.triangles()) {
    const std::array at{mesh.vertices()[a], mesh.vertices()[b], mesh.vertices()[c]};
    const auto share = [&](int i) {
      return cross(at[(i + 1) % 3] - point, at[(i + 2) % 3] - point).y;
    };
    const double whole = share(0) + share(1) + share(2);
    if (std::min({share(0) / whole, share(1) / whole, share(2) / whole}) < -1e-4) continue;
    return (share(0) * at[0].y + share(1) * at[1].y + share(2) * at[2].y) / whole;
  }
  return std::nullopt;
}

TEST_CASE("A dense fixed mesh loses triangles but keeps its curve, its bump and its hole") {
  SubMesh dense;
  add_sheet(dense, 100, 60, [](std::uint32_t row, std::uint32_t column) {
    const double bump = row == 20 && column == 20 ? 0.0002 : 0;
    return Vec3{column * 0.01, row * row * 5e-6 + bump, row * 0.01};
  });
  const std::ptrdiff_t hole = 2 * std::ptrdiff_t{70 * 60 + 40};
  dense.triangles.erase(dense.triangles.begin() + hole, dense.triangles.begin() + hole + 2);
  const Mesh mesh = MeshFolder().mesh(GlbWriter::glb_of(dense));

  CHECK(mesh.triangles().size() < dense.triangles.size() / 10);
  CHECK(!height_over(mesh, {0.405, 0, 0.705}));
  double worst = 0;
  for (const Vec3 vertex : dense.vertices) {
    worst = std::max(worst, std::abs(height_over(mesh, vertex).value_or(1) - vertex.y));
  }
  CHECK(worst < 1.01 * decimation_tolerance);
}

}  // namespace
}  // namespace pitwall::testing
