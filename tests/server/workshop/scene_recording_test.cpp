#include "server/workshop/scene_recording.hpp"

#include <cstring>

#include <nlohmann/json.hpp>

#include "server/base/failure.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

cli::NamedScene falling_box() {
  return {"s.json", loaded(scene_of(R"({"frames": 60, "bodies": [
    {"name": "box", "position": [0, 9, 0], "shapes": [{"box": [1, 1, 1]}]}]})"))};
}

template <class Number>
Number recorded_at(const cli::SceneRecording& recording, std::size_t byte) {
  Number number{};
  std::memcpy(&number, &recording.data.at(byte), sizeof number);
  return number;
}

TEST_CASE("A scene's recording has each piece's triangles, and its place in every frame") {
  const auto recording = cli::SceneRecording::of(falling_box(), 1 << 20);
  const auto outline = nlohmann::json::parse(recording.outline.text());
  CHECK(outline.at("pieces").at(0).at("look") == nlohmann::json{0, 12 * 3 * 6 * 4});
  REQUIRE(outline.at("frames").size() == 61);
  const std::size_t last = outline["frames"][60].at("at");
  CHECK(recorded_at<float>(recording, 4 * (last + 1)) == Approx(9 - 9.81 / 2).margin(0.03));
}

TEST_CASE("A scene's recording has a way for each lane that no changer joins") {
  const Scratch folder;
  folder.write("t.track.json", R"({"closed": false, "pieces": ["straight", "straight"]})");
  const std::string file =
      folder.write("s.scene.json", R"({"frames": 1, "track": "t.track.json"})");
  const auto recording = cli::SceneRecording::of({file, loaded(load_scene(file))}, 1 << 24);
  const auto outline = nlohmann::json::parse(recording.outline.text());
  // A section ends with its branch and three flags.
  const std::size_t end = outline.at("branches").at(1);
  CHECK(recorded_at<std::int32_t>(recording, end - 16) == 1);
}

TEST_CASE("A scene's recording ends when it is full, and is refused if its shapes fill it") {
  // The box takes 884 bytes, and each frame 36.
  CHECK(cli::SceneRecording::of(falling_box(), 884 + 360).frames == 10);
  CHECK_THROWS_AS(cli::SceneRecording::of(falling_box(), 800), Failure);
}

}  // namespace
}  // namespace pitwall::testing
