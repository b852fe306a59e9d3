#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "server/content/gltf.hpp"
#include "tests/server/content/glb_writer.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

/// 128 triangles, whose numbers are all exact in a few bits.
SubMesh bumpy_sheet() {
  SubMesh sheet;
  add_sheet(sheet, 8, 8, [](std::uint32_t row, std::uint32_t column) {
    return Vec3{column / 4.0, (row * column % 5) / 16.0, row / -4.0};
  });
  return sheet;
}

std::array<float, 3> floats_of(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

Result<SubMesh> read_welded(const std::string& glb) {
  const auto pieces = read_gltf(Scratch().write("m.glb", glb), Mesh::max_triangles);
  if (!pieces) return pieces.error();
  return welded(*pieces);
}

void check_is_the_sheet(const std::string& glb) {
  const SubMesh expected = loaded(read_welded(GlbWriter::glb_of(bumpy_sheet())));
  const SubMesh found = loaded(read_welded(glb));
  CHECK(found.vertices == expected.vertices);
  CHECK(found.triangles == expected.triangles);
}

/// With a second attribute, as exporters write, which comes first.
std::vector<char> draco_sheet(int method) {
  const SubMesh sheet = bumpy_sheet();
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(static_cast<int>(sheet.triangles.size()));
  for (const auto kind : {draco::GeometryAttribute::GENERIC, draco::GeometryAttribute::POSITION}) {
    const int attribute = builder.AddAttribute(kind, 3, draco::DT_FLOAT32);
    for (std::uint32_t i = 0; i < sheet.triangles.size(); ++i) {
      const auto corner = [&](std::size_t k) {
        return floats_of(sheet.vertices[sheet.triangles[i][k]] * (attribute == 0 ? 7 : 1));
      };
      builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(i), corner(0).data(),
                                        corner(1).data(), corner(2).data());
    }
  }
  const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  draco::EncoderBuffer out;
  REQUIRE(encoder.EncodeMeshToBuffer(*mesh, &out).ok());
  return *out.buffer();
}

std::string draco_glb(const std::vector<char>& stream, std::size_t triangles = 128) {
  GlbWriter file;
  file.view(stream);
  file.accessor_without_data(GlbWriter::real, 81, "VEC3");
  file.accessor_without_data(GlbWriter::unsigned_short, 3 * triangles, "SCALAR");
  return file.glb(GlbWriter::scene(GlbWriter::primitive(
                      0, R"(,"indices":1,"extensions":{"KHR_draco_mesh_compression":
                             {"bufferView":0,"attributes":{"POSITION":1}}})")) +
                  R"(,"extensionsRequired":["KHR_draco_mesh_compression"])");
}

TEST_CASE("A Draco mesh has the triangles of the plain one, by either method") {
  check_is_the_sheet(draco_glb(
      draco_sheet(GENERATE(draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING))));
}

TEST_CASE("Draco data that is cut short, or larger than it may be, is refused with the cause") {
  std::vector<char> stream =
      draco_sheet(GENERATE(draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING));
  CHECK_THAT(load_error(read_welded(draco_glb(stream, 100))),
             Contains("Draco data of 128 triangles, where its accessors say 100"));
  for (std::size_t size = stream.size() - 1; size > 0; size = size * 3 / 4) {
    stream.resize(size);
    CHECK_THAT(load_error(read_welded(draco_glb(stream))), Contains("Draco data that is damaged"));
  }
}

TEST_CASE("Draco data that claims too many numbers is refused before they are decoded") {
  using namespace std::string_literals;
  const std::string header = "DRACO\2\2\1\0\0\0"s;
  const std::string two_billion_vertices = header + "\1\x80\x80\x80\x80\x08\1";
  // 20,000 triangles on 60,000 vertices, whose one attribute has 255 floats.
  const std::string wide_vertices =
      header + "\xa0\x9c\1\xe0\xd4\3\1" + std::string(120'000, '\0') + "\1\1\0\x09\xff\0\0\0"s;
  for (const std::string& stream : {two_billion_vertices, wide_vertices}) {
    CHECK_THAT(load_error(read_welded(draco_glb({stream.begin(), stream.end()}, 20'000))),
               Contains("has too much Draco data"));
  }
}

/// As a .gltf, so that it can be edited. Its second buffer stands for the decoded data.
std::string meshopt_gltf(const Scratch& folder, bool filtered, bool as_triangles) {
  const SubMesh sheet = bumpy_sheet();
  std::vector<std::array<float, 3>> points;
  std::ranges::transform(sheet.vertices, std::back_inserter(points), floats_of);
  std::vector<std::array<float, 3>> stored = points;
  if (filtered) meshopt_encodeFilterExp(stored.data(), 81, 12, 16, points.front().data());
  std::vector<unsigned> corners;
  for (const Mesh::Triangle& t : sheet.triangles) corners.insert(corners.end(), t.begin(), t.end());

  std::vector<unsigned char> bytes(8192);
  const std::size_t first = meshopt_encodeVertexBuffer(bytes.data(), 4096, stored.data(), 81, 12);
  const std::size_t second =
      as_triangles
          ? meshopt_encodeIndexBuffer(&bytes[4096], 4096, corners.data(), corners.size())
          : meshopt_encodeIndexSequence(&bytes[4096], 4096, corners.data(), corners.size());
  folder.write("m.bin", {bytes.begin(), bytes.end()});
  return fmt::format(
      R"({{"asset":{{"version":"2.0"}},"extensionsRequired":["EXT_meshopt_compression"],
      "buffers":[{{"uri":"m.bin","byteLength":8192}},
        {{"byteLength":1740,"extensions":{{"EXT_meshopt_compression":{{"fallback":true}}}}}}],
      "bufferViews":[
        {{"buffer":1,"byteLength":972,"extensions":{{"EXT_meshopt_compression":{{"buffer":0,
          "byteLength":{},"byteStride":12,"count":81,"mode":"ATTRIBUTES","filter":"{}"}}}}}},
        {{"buffer":1,"byteOffset":972,"byteLength":768,"extensions":{{"EXT_meshopt_compression":{{
          "buffer":0,"byteOffset":4096,"byteLength":{},"byteStride":2,"count":384,"mode":"{}"}}}}}}],
      "accessors":[{{"bufferView":0,"componentType":5126,"count":81,"type":"VEC3"}},
        {{"bufferView":1,"componentType":5123,"count":384,"type":"SCALAR"}}],{}}})",
      first, filtered ? "EXPONENTIAL" : "NONE", second, as_triangles ? "TRIANGLES" : "INDICES",
      GlbWriter::scene(GlbWriter::primitive(0, R"(,"indices":1)")));
}

TEST_CASE("A meshopt mesh has the triangles of the plain one, in each mode") {
  const Scratch folder;
  const bool filtered = GENERATE(false, true);
  const std::string json = meshopt_gltf(folder, filtered, GENERATE(false, true));
  const std::vector<SubMesh> pieces = loaded(read_gltf(folder.write("m.gltf", json), 128));
  check_is_the_sheet(GlbWriter::glb_of(pieces.at(0)));
}

TEST_CASE("Meshopt data that is damaged, or too large unpacked, is refused with the cause") {
  const Scratch folder;
  const std::string json = meshopt_gltf(folder, false, true);
  for (const auto& [from, to, cause] : std::vector<std::array<std::string, 3>>{
           {R"("count":81,"mode")", R"("count":4000000000,"mode")", "unpacks to over 67108864"},
           {R"("count":384,"mode")", R"("count":385,"mode")", "count: must be a multiple of 3"},
           {R"("byteStride":12)", R"("byteStride":10)", "byteStride: does not suit"},
           {R"("NONE")", R"("QUATERNION")", "byteStride: does not suit"},
           {R"("byteOffset":4096)", R"("byteOffset":8190)", "past the end of its buffer"},
           {R"("byteOffset":4096)", R"("byteOffset":4000)", "buffer view 1 that is damaged"}}) {
    CHECK_THAT(load_error(read_gltf(folder.write("m.gltf", edited(json, from, to)), 128)),
               Contains(cause));
  }
}

}  // namespace
}  // namespace pitwall::testing
