// Legal glTF, as exporters and optimisers write it.
#include "server/content/gltf.hpp"
#include "tests/server/content/glb_writer.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

const SubMesh unit_corner{.vertices = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .triangles = {{0, 1, 2}}};

Result<std::vector<SubMesh>> gltf_in(const Scratch& folder, const std::string& bytes) {
  return read_gltf(folder.write("m.gltf", bytes), Mesh::max_triangles);
}

/// One triangle of 14-bit positions, whose scale to 3 cm is in the inverse bind matrices. Its last
/// vertex hangs from both joints alike. `joints` are nodes 1 and 2.
std::string skinned_triangle(const std::string& joints) {
  GlbWriter file;
  const std::vector<std::uint16_t> corners{16383, 0, 0, 0, 0, 16383, 0, 0, 0, 0, 16383, 0};
  file.accessor(file.view(corners, R"(,"byteStride":8)"), GlbWriter::unsigned_short, 3, "VEC3");
  file.accessor(file.view(std::vector<std::uint8_t>{0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}),
                GlbWriter::unsigned_byte, 3, "VEC4");
  file.accessor(file.view(std::vector<std::uint8_t>{255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0}),
                GlbWriter::unsigned_byte, 3, "VEC4", R"(,"normalized":true)");
  const float s = 0.03F / 16383;
  file.accessor(file.view(std::vector<float>{s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, 0, -1, 0, 1,
                                             s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, 0, -3, 0, 1}),
                GlbWriter::real, 2, "MAT4");
  return file.glb(GlbWriter::scene(R"({"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}})",
                                   R"({"mesh":0,"skin":0,"scale":[9,9,9]},)" + joints) +
                  R"(,"skins":[{"joints":[1,2],"inverseBindMatrices":3}],)"
                  R"("extensionsRequired":["KHR_mesh_quantization"])");
}

TEST_CASE("A skinned and quantized mesh has its true size, where its joints put it") {
  const double shift = GENERATE(0.0, 0.5);
  const std::string joints =
      fmt::format(R"({{"translation":[0,1,0],"children":[2]}},{{"translation":[{},2,0]}})", shift);
  const std::vector<Vec3> read = loaded(gltf_in({}, skinned_triangle(joints))).at(0).vertices;
  const std::vector<Vec3> expected{{0.03, 0, 0}, {shift, 0.03, 0}, {shift / 2, 0, 0.03}};
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(length(read.at(i) - expected[i]) < 1e-7);
}

TEST_CASE("A damaged skin is refused with the cause") {
  const Scratch folder;
  CHECK_THAT(load_error(gltf_in(folder, skinned_triangle(R"({"children":[2]},{"children":[1]})"))),
             Contains("its own ancestor"));
  CHECK_THAT(load_error(gltf_in(folder, skinned_triangle("{}"))), Contains("names node 2"));
  CHECK_THAT(load_error(gltf_in(folder, edited(skinned_triangle("{},{}"), "[1,2]", "[1]  "))),
             Contains("names joint 1, but has 1"));
}

TEST_CASE("A buffer's file may have any legal name, and be longer than the buffer") {
  const auto [name, uri] =
      GENERATE(table<std::string, std::string>({{"a+b.bin", "a+b.bin"},
                                                {"a+b c.bin", "a%2Bb%20c.bin"},
                                                {"100%.bin", "100%.bin"},
                                                {"\u00e9.bin", "%C3%a9.bin"}}));
  const Scratch folder;
  GlbWriter file;
  const std::string gltf = file.gltf(GlbWriter::scene(file.primitive(unit_corner)), uri);
  folder.write(name, file.buffer() + "more");
  CHECK(loaded(gltf_in(folder, gltf)).at(0).vertices == unit_corner.vertices);
  folder.write(name, file.buffer().substr(4));
  CHECK_THAT(load_error(gltf_in(folder, gltf)),
             Contains("buffers[0].byteLength: is 48, but its data has only 44 bytes"));
}

TEST_CASE("A data URI may be longer than its buffer") {
  GlbWriter file;
  const std::string members =
      GlbWriter::scene(GlbWriter::primitive(file.positions(unit_corner.vertices)));
  const std::string uri =
      "data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAA";
  CHECK(loaded(gltf_in({}, file.gltf(members, uri))).at(0).vertices == unit_corner.vertices);
}

TEST_CASE("A small glTF file cannot ask for a great deal of memory") {
  std::string nodes = R"({"mesh":0})";
  for (int i = 0; i < 250'000; ++i) nodes += ",{}";
  CHECK_THAT(load_error(gltf_in({}, GlbWriter::glb_of(unit_corner, nodes))),
             Contains("nodes: has 250001 items"));
  GlbWriter file;
  const std::string gltf = file.gltf(GlbWriter::scene(file.primitive(unit_corner)), "m.bin");
  const Scratch folder;
  folder.write("m.bin", file.buffer());
  CHECK_THAT(
      load_error(gltf_in(folder, edited(gltf, R"("bufferView":0,"componentType":5126,"count":3)",
                                        R"("componentType":5126,"count":15000000)"))),
      Contains("too many vertices"));
}

}  // namespace
}  // namespace pitwall::testing
