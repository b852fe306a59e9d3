#include "pitwall/protocol/art.hpp"

#include "pitwall/protocol/content.hpp"
#include "pitwall/sim/race.hpp"
#include "server/hosting/match_order.hpp"
#include "server/hosting/player_art.hpp"
#include "tests/server/content/glb_writer.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using namespace std::string_literals;
using Catch::Contains;

std::string big_endian_bytes(std::size_t value, int count) {
  std::string bytes;
  while (count-- > 0) bytes += static_cast<char>(value >> (8 * count));
  return bytes;
}

/// Only decoders read the checksums, so they are left as zeros.
std::string png_chunk(const std::string& type, const std::string& data) {
  return big_endian_bytes(data.size(), 4) + type + data + std::string(4, '\0');
}

std::string png_file(std::size_t width, std::size_t height, const std::string& extra = "",
                     std::size_t unpacked = 5) {
  std::string length = big_endian_bytes(~unpacked << 16 | unpacked, 4);
  std::ranges::reverse(length);
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR",
                   big_endian_bytes(width, 4) + big_endian_bytes(height, 4) + "\10\6\0\0\0"s) +
         extra + png_chunk("IDAT", "\x78\1\1" + length + std::string(unpacked + 4, '\0')) +
         png_chunk("IEND", "");
}

std::string jpeg_segment(int code, const std::string& data) {
  return "\xff"s + static_cast<char>(code) + big_endian_bytes(data.size() + 2, 2) + data;
}

std::string jpeg_frame(int code, std::size_t width, std::size_t height) {
  return jpeg_segment(
      code, "\10" + big_endian_bytes(height, 2) + big_endian_bytes(width, 2) + "\1\1\21\0"s);
}

std::string jpeg_file(const std::string& head, int scans = 1) {
  std::string file = "\xff\xd8" + head;
  while (scans-- > 0) file += jpeg_segment(0xda, "\1\1\0\0\77\0"s) + "\1\xff\0\2\xff\xd0\3"s;
  return file + "\xff\xd9";
}

Result<ArtImage> image_in(const std::string& file) {
  return read_image(Bytes(file.begin(), file.end()));
}

const std::string textured_material = R"({"pbrMetallicRoughness": {
  "baseColorFactor": [1, 0.5, 0.25, 1], "metallicFactor": 0.25, "baseColorTexture": {"index": 0}}})";

/// One triangle that faces +X +Y, and a vertex that it does not use.
struct ArtFile {
  std::string material = textured_material;
  std::string image = R"({"uri": "paint%20job.png"})";
  std::string node = R"({"mesh": 0})";
  std::string png = png_file(1, 1);

  [[nodiscard]] std::string glb() const {
    GlbWriter file;
    file.positions({{9, 9, 9}, {1, 0, 0}, {0, 1, 0}, {1, 0, 1}});
    file.positions(std::vector<Vec3>(4, normalized(Vec3{1, 1, 0})));
    file.accessor(file.view(std::vector<float>{9, 9, 0, 0, 1, 0, 0, 1}), GlbWriter::real, 4,
                  "VEC2");
    file.accessor(file.view(std::vector<std::uint8_t>{9, 9, 9, 255, 0, 0, 0, 255, 0, 0, 0, 255}),
                  GlbWriter::unsigned_byte, 4, "VEC3", R"(,"normalized":true)");
    file.indices(std::vector<std::uint8_t>{1, 2, 3});
    file.view(std::vector(png.begin(), png.end()));
    return file.glb(
        GlbWriter::scene(R"({"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2,
                             "COLOR_0": 3}, "indices": 4, "material": 0})",
                         node) +
        fmt::format(
            R"(,"materials": [{}], "images": [{}], "textures": [{{"source": 0, "sampler": 0}}],
                       "samplers": [{{"wrapS": 33071, "magFilter": 9728}}])",
            material, image));
  }
};

class ArtFolder : public Scratch {
 public:
  Result<CarSpec> car(const ArtFile& file, const std::string& look = R"("m.glb")") {
    write("m.glb", file.glb());
    write("paint job.png", file.png);
    const std::string shapes = R"("shapes": [{"box": [0.048, 0.026, 0.09]}])";
    return load_car(write("c.car.json", plain_car_with("\"look\": " + look + ", " + shapes)), {},
                    &warnings);
  }

  /// As another player gets it.
  ArtSurface surface(const ArtFile& file, const std::string& look = R"("m.glb")") {
    const CarSpec sent = loaded(unbake_car(bake_car(loaded(car(file, look))).bytes()));
    REQUIRE(sent.parts.at(1).art != nullptr);
    return sent.parts[1].art->surfaces.at(0);
  }

  Warnings warnings;
};

CarSpec car_wearing(std::vector<ArtSurface> surfaces) {
  CarSpec car = loaded(load_car(example_path("plain.car.json")));
  car.parts.at(1).art = std::make_shared<const Art>(Art{std::move(surfaces)});
  return car;
}

ArtSurface surface_showing(const std::string& file) {
  ArtSurface surface{.positions = {0, 0, 0, 0.01F, 0, 0, 0, 0.01F, 0}, .corners = {0, 1, 2}};
  surface.material.textures[0].image =
      std::make_shared<const ArtImage>(ArtImage{.bytes = {file.begin(), file.end()}});
  return surface;
}

TEST_CASE("A look keeps its material, UVs, colours and image through baking") {
  ArtFolder folder;
  const ArtFile file{.image = GENERATE(R"({"uri": "paint%20job.png"})", R"({"bufferView": 5})")};
  const ArtSurface surface = folder.surface(file);
  CHECK(surface.positions == std::vector<float>{1, 0, 0, 0, 1, 0, 1, 0, 1});
  CHECK(surface.corners == std::vector<std::uint32_t>{0, 1, 2});
  CHECK(surface.uvs == std::vector<float>{0, 0, 1, 0, 0, 1});
  CHECK(std::vector(surface.colours.begin() + 4, surface.colours.begin() + 8) ==
        std::vector<std::uint16_t>{0, 65535, 0, 65535});
  CHECK(surface.material.colour == std::array<float, 4>{1, 0.5, 0.25, 1});
  CHECK(surface.material.metallic == 0.25);
  const auto& [image, wrap_u, wrap_v, nearest] = surface.material.textures[0];
  CHECK(std::string(image->bytes.begin(), image->bytes.end()) == file.png);
  CHECK((wrap_u == TextureWrap::clamp && wrap_v == TextureWrap::repeat && nearest));
  CHECK(surface.material.textures[1].image == nullptr);
  CHECK(folder.warnings.empty());
}

TEST_CASE("Art follows its node, its shape's pose and scale, and its texture's transform") {
  const ArtSurface surface = ArtFolder().surface(
      {.material = edited(textured_material, R"("index": 0)", R"("index": 0, "extensions":
         {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.5707963267948966, "scale": [2, 1]}})"),
       .node = R"({"mesh": 0, "scale": [-3, 4, 1]})"},
      R"([{"mesh": "m.glb", "scale": 0.5, "position": [0, 0, 2], "rotation": [1, 0, 0, 0]}])");
  // A mirror swaps the last two corners.
  CHECK(surface.positions == std::vector<float>{-1.5, 0, 2, -1.5, 0, 1.5, 0, -2, 2});
  CHECK(surface.normals.at(0) / 32767.0 == Approx(-0.8).margin(1e-4));
  CHECK(surface.normals.at(1) / 32767.0 == Approx(-0.6).margin(1e-4));
  CHECK_THAT(surface.uvs, Catch::Approx(std::vector<float>{0, 1, 1, 1, 0, -1}).margin(1e-6));
}

TEST_CASE("Art changes no state of a race, and no snapshot") {
  ArtFolder folder;
  const RaceSetup bare{.track = loaded(load_track("oval")), .cars = {loaded(folder.car({}, "[]"))}};
  RaceSetup painted = bare;
  painted.cars = {loaded(folder.car({}))};
  const std::shared_ptr<const Art> art = painted.cars[0].parts.at(1).art;
  REQUIRE(art != nullptr);
  RaceSetup plain = bare;
  const BodySpec crate{.name = "crate", .pose = {{0, 9, 0}}, .shapes = {{{}, Sphere{0.01}}}};
  plain.track.bodies.push_back(crate);
  painted.track.bodies.emplace_back(crate).art = art;
  painted.track = loaded(unbake_track(bake_track(painted.track).bytes()));
  REQUIRE(painted.track.bodies.back().art != nullptr);
  RaceSetup with_sign = painted;
  with_sign.track.bodies.push_back({.name = "a sign", .fixed = true, .art = art});

  std::array races{loaded(Race::create(plain)), loaded(Race::create(painted)),
                   loaded(Race::create(with_sign))};
  while (races[0].frame() < 300) {
    for (Race& race : races) race.step({});
    REQUIRE(races[1].hash() == races[0].hash());
    REQUIRE(races[2].hash() == races[0].hash());
  }
  CHECK_FALSE(races[0].restore(races[1].snapshot()));
}

TEST_CASE("An image that many looks use is baked and counted once") {
  const ArtFile file{.png = png_file(2048, 2048, "", 60'000)};
  const CarSpec car = loaded(ArtFolder().car(file, R"([{"mesh": "m.glb"}, {"mesh": "m.glb"}])"));
  CHECK(car.parts.at(1).art->surfaces.size() == 2);
  CHECK(bake_car(car).bytes().size() < 70'000);
}

TEST_CASE("Too much art is refused with its size, the limit and a way out") {
  ArtFolder folder;
  CHECK_THAT(load_error(folder.car({.png = png_file(2048, 2049)})),
             Contains("c.car.json") && Contains(".look") && Contains(R"("art": false)") &&
                 Contains("4196352 pixels; the most is 4194304"));
  const ArtFile wide{.png = png_file(4097, 1)};
  CHECK_THAT(load_error(folder.car(wide)),
             Contains("m.glb") && Contains("images[0]") && Contains("4097 by 1"));
  const CarSpec bare = loaded(folder.car(wide, R"([{"mesh": "m.glb", "art": false}])"));
  CHECK(bare.parts.at(1).art == nullptr);
  CHECK(std::get<Mesh>(bare.parts[1].look.at(0).geometry).triangles().size() == 1);
  CHECK_THAT(load_error(folder.car({}, R"([{"sphere": 1, "art": false}])")),
             Contains("only a mesh in a look"));
}

TEST_CASE("A texture that cannot be read is left out with a warning, and the colours stay") {
  const auto [file, cause] = GENERATE(table<ArtFile, std::string>(
      {{{.image = R"({"uri": "lost.png"})"}, "lost.png: does not exist"},
       {{.png = "RIFF....WEBP"}, "is not a PNG or a JPEG"},
       {{.png = png_file(1, 1).substr(0, 40)}, "cut short"},
       {{.material = edited(textured_material, R"("index": 0)", R"("index": 0, "texCoord": 1)")},
        "has no TEXCOORD_1"}}));
  ArtFolder folder;
  const ArtSurface surface = folder.surface(file);
  CHECK(surface.material.textures[0].image == nullptr);
  CHECK(surface.material.colour[1] == 0.5);
  REQUIRE(folder.warnings.size() == 1);
  CHECK_THAT(folder.warnings[0].cause, Contains(cause));
}

TEST_CASE("A surface that loses its emissive texture does not glow all over") {
  const auto glow = [](const std::string& image, int uv_set) {
    const std::string material = fmt::format(
        R"({{"emissiveFactor": [1, 1, 1], "emissiveTexture": {{"index": 0, "texCoord": {}}}}})",
        uv_set);
    return ArtFolder().surface({.material = material, .image = image}).material.emissive[0];
  };
  CHECK(glow(R"({"bufferView": 5})", 0) == 1);
  CHECK(glow(R"({"bufferView": 5})", 1) == 0);
  CHECK(glow(R"({"uri": "lost.png"})", 0) == 0);
}

TEST_CASE("An image keeps only what makes one still picture") {
  const std::string extras = png_chunk("acTL", "12345678") + png_chunk("zTXt", "secret") +
                             png_chunk("IHDR", std::string(13, '\177'));
  CHECK(loaded(image_in(png_file(3, 2, extras) + "tail")) == loaded(image_in(png_file(3, 2))));

  const std::string plain = jpeg_file(jpeg_frame(0xc2, 3, 2), 10);
  const std::string thumbnail = jpeg_segment(0xe1, jpeg_file(jpeg_frame(0xc0, 9999, 9999)));
  CHECK(loaded(image_in(jpeg_file(thumbnail + "\xff" + jpeg_frame(0xc2, 3, 2), 10) + "tail")) ==
        ArtImage{ImageFormat::jpeg, 3, 2, {plain.begin(), plain.end()}});

  for (const std::string& whole : {plain, png_file(3, 2)}) {
    for (std::size_t size = 0; size < whole.size(); ++size)
      REQUIRE_FALSE(image_in(whole.substr(0, size)));
  }
}

TEST_CASE("A server refuses a player's art that could harm another player's machine") {
  const auto refusal = [](std::vector<ArtSurface> surfaces) {
    return load_error(inspect_car(bake_car(car_wearing(std::move(surfaces)))));
  };
  const ArtSurface sound = surface_showing(png_file(1, 1));
  CHECK(inspect_car(bake_car(car_wearing({sound}))));
  for (const auto& [file, cause] : std::vector<std::pair<std::string, std::string>>{
           {png_file(65536, 65536), "65536 by 65536"},
           {png_file(4096, 4096), "16777216 pixels"},
           {png_file(1, 1, "", 60'000), "unpacks to more"},
           {png_file(0, 1), "damaged"},
           {"<svg/>", "is not a PNG or a JPEG"},
           {jpeg_file(jpeg_frame(0xc0, 1, 1) + jpeg_frame(0xc0, 9999, 9999)), "damaged"},
           {jpeg_file(jpeg_frame(0xc0, 1, 0)), "damaged"},
           {jpeg_file(jpeg_frame(0xc9, 1, 1)), "baseline or progressive"},
           {jpeg_file(jpeg_frame(0xc2, 1, 1), 33), "more than 32 scans"}}) {
    CHECK_THAT(refusal({surface_showing(file)}), Contains(cause));
  }
  CHECK_THAT(refusal(std::vector(129, sound)), Contains("129 surfaces"));
  std::vector unsound(4, sound);
  unsound[0].corners[2] = 3;
  unsound[1].uvs = {0, 0};
  unsound[2].positions[0] = std::numeric_limits<float>::quiet_NaN();
  unsound[3].material.colour[0] = 2;
  for (const ArtSurface& surface : unsound)
    CHECK_THAT(refusal({surface}), Contains("out of range"));

  CarSpec spheres = car_wearing({sound});
  spheres.parts[0].look.assign(40, {{}, Sphere{0.01}});
  CHECK_THAT(load_error(inspect_car(bake_car(spheres))), Contains("20481 triangles"));
  spheres.parts[0].look = {{{}, Hull{{Vec3{}}, {std::vector<std::uint32_t>(30'002)}}}};
  CHECK_THAT(load_error(inspect_car(bake_car(spheres))), Contains("30001 triangles"));
}

TEST_CASE("A server refuses a player's look that could hide the race from the others") {
  const CarSpec plain = loaded(load_car(example_path("plain.car.json")));
  const double top = loaded(measure_car(plain)).upper.y;
  const auto inspected = [&](const Shape& look, const Pose& mount = {}) {
    CarSpec car = plain;
    car.parts.push_back({.name = "flag", .chassis_mount = mount, .look = {look}});
    return inspect_car(bake_car(car));
  };
  const auto too_far = Contains(".look: reaches more than 50 mm past");
  const Shape ball{{}, Sphere{0.01}};
  CHECK(inspected(ball, {{0, top + 0.039, 0}}));
  CHECK_THAT(load_error(inspected(ball, {{0, top + 0.041, 0}})), too_far);

  const std::vector<Vec3> corners{{0, 0, 0}, {0.01, 0, 0}, {0, 0, -1}};
  const std::vector<Mesh::Triangle> triangles{{0, 1, 2}};
  const Shape look = GENERATE_COPY(
      Shape{{}, Box{{0.01, 0.01, 1}}}, Shape{{}, Sphere{1}}, Shape{{}, Cylinder{0.01, 1}},
      Shape{{}, Capsule{0.01, 1}}, Shape{{}, Hull{corners, {{0, 1, 2}}}},
      Shape{{}, loaded(Mesh::build(corners, triangles))}, Shape{{{-1, 0, 0}}, Sphere{0.01}},
      // A rotation that is not of unit length magnifies.
      Shape{{{}, {9, 0, 0, 0}}, Sphere{0.01}});
  CHECK_THAT(load_error(inspected(look)), too_far);

  ArtSurface banner = surface_showing(png_file(1, 1));
  banner.positions.back() = 1;
  CHECK_THAT(load_error(inspect_car(bake_car(car_wearing({banner})))), too_far);
}

TEST_CASE("A server refuses a player's car that the others could not see") {
  const CarSpec plain = loaded(load_car(example_path("plain.car.json")));
  const CarMeasures size = loaded(measure_car(plain));
  // The chassis wears one tetrahedron over the car's box, and every other part a speck.
  const auto inspected = [&](const ArtMaterial& material, std::vector<std::uint32_t> corners) {
    CarSpec car = plain;
    for (PartSpec& part : car.parts) part.look = {{{}, Box{{1e-4, 1e-4, 1e-4}}}};
    ArtSurface shell{.material = material, .corners = std::move(corners)};
    const auto [lower, upper] = std::pair(size.lower, size.upper);
    for (const Vec3 at : {lower, Vec3{upper.x, upper.y, lower.z}, Vec3{upper.x, lower.y, upper.z},
                          Vec3{lower.x, upper.y, upper.z}}) {
      for (const double each : {at.x, at.y, at.z})
        shell.positions.push_back(static_cast<float>(each));
    }
    car.parts.at(0).art = std::make_shared<const Art>(Art{{shell}});
    return inspect_car(bake_car(car));
  };
  const std::vector<std::uint32_t> closed{0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
  const std::vector<std::uint32_t> nose{0, 1, 2, 0, 3, 1};
  CHECK(inspected({}, closed));
  CHECK(inspected({.double_sided = true}, nose));
  CHECK_THAT(load_error(inspected({}, nose)), Contains("seen from behind, their looks show 0%"));
  for (const AlphaMode mode : {AlphaMode::mask, AlphaMode::blend}) {
    CHECK_THAT(load_error(inspected({.alpha_mode = mode}, closed)), Contains("show 0% of the car"));
  }
  for (const char* name : {"heavy", "control", "speed", "kit"}) {
    CHECK_FALSE(check_player_art(loaded(load_car(name))));
  }
}

}  // namespace
}  // namespace pitwall::testing
