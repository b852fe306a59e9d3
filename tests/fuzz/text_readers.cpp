#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "server/base/files.hpp"
#include "server/cli/command.hpp"
#include "server/content/content.hpp"
#include "server/content/layout/import.hpp"
#include "server/workshop/difference.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/server/content/glb_writer.hpp"

namespace pitwall::fuzz {
namespace {

const std::filesystem::path checkout = PITWALL_SOURCE_DIR;

/// Inputs go through real files, so that the reading of encodings is fuzzed too.
class InputFolder {
 public:
  InputFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "pitwall-fuzz-XXXXXX";
    promise(mkdtemp(pattern.data()) != nullptr, "a folder can be made for the inputs");
    path_ = pattern;
    // What the seeds name.
    for (const std::filesystem::path file :
         {"examples/plain.car.json", "examples/tuned.car.json",
          "tests/compatibility/sources/livery.glb", "tests/compatibility/sources/ramp.glb"}) {
      copy_file(checkout / file, path_ / file.filename());
    }
  }
  ~InputFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }
  InputFolder(const InputFolder&) = delete;
  InputFolder& operator=(const InputFolder&) = delete;

  /// Gives the file's path.
  static std::string write(const std::string& name, ByteView bytes) {
    static const InputFolder folder;
    std::ofstream(folder.path_ / name, std::ios::binary) << std::string(bytes.begin(), bytes.end());
    return folder.path_ / name;
  }

 private:
  std::filesystem::path path_;
};

Bytes bytes_of_text(std::string_view text) { return {text.begin(), text.end()}; }

std::vector<Bytes> seed_files(std::initializer_list<const char*> paths) {
  std::vector<Bytes> seeds;
  for (const char* path : paths) seeds.push_back(sound(read_file(checkout / path)));
  return seeds;
}

bool read_car_file(ByteView bytes) {
  Warnings warnings;
  const Result<CarSpec> car = load_car(InputFolder::write("input.json", bytes), {}, &warnings);
  return car && exercise(*car);
}

std::vector<Bytes> car_seeds() {
  return seed_files({"examples/plain.car.json", "server/content/builtin/control.car.json",
                     "server/content/builtin/heavy.car.json", "examples/tuned.car.json",
                     "server/content/builtin/speed.car.json",
                     "tests/compatibility/sources/kept.car.json",
                     "tests/compatibility/sources/chosen.car.json",
                     "tests/compatibility/sources/tuned.car.json"});
}

bool read_track_file(ByteView bytes) {
  Warnings warnings;
  const Result<TrackSpec> track =
      load_track(InputFolder::write("input.json", bytes), {}, &warnings);
  return track && exercise(*track);
}

std::vector<Bytes> track_seeds() {
  std::vector<Bytes> seeds =
      seed_files({"tests/protocol/content/sprint.track.json", "examples/detour.track.json",
                  "tests/compatibility/sources/kept.track.json"});
  seeds.push_back(bytes_of_text(R"({"name": "bend", "closed": false, "road": true, "route": [
    {"position": [0, 0, 0], "width": 0.8, "wall_height": 0.1, "surface": "asphalt", "wall": "pe"},
    {"position": [0, 0.1, -3], "bank_deg": 5, "surface": {"friction": 0.9}}, {"position": [1, 0, -7]}],
    "bodies": [{"name": "ramp", "fixed": true, "shapes": [{"mesh":
        {"vertices": [[0, 0, 0], [1, 0, 0], [0, 0.1, -1]], "triangles": [[0, 1, 2]]}}]},
      {"name": "gate", "position": [0, 0.2, -2], "shapes": [{"box": [0.2, 0.1, 0.01]}]}],
    "joints": [{"name": "post", "a": "world", "b": "gate", "frame_a": {"position": [0, 0.2, -2]},
      "twist": {"drive": {"velocity": 2, "max_force": 1}}}]})"));
  return seeds;
}

std::vector<Bytes> piece_seeds() {
  std::vector<Bytes> seeds = seed_files({"server/content/builtin/circuit.track.json"});
  seeds.push_back(bytes_of_text(R"({"closed": false, "lanes": 2, "lane_width": 0.12, "wall": "pe",
    "pieces": [{"type": "straight", "length": 1, "shift": 0.1}, "wave", {"type": "slope", "rise": -0.1},
      {"type": "bank", "angle_deg": 20}, {"type": "corner", "turn": "left", "sides": 2, "count": 2},
      {"type": "rainbow", "turn": "right", "height": 0.2}, {"type": "jump", "lane": 1, "gap": true},
      {"type": "burning", "turn": "left", "radius": 0.7}, {"type": "loop", "wall_height": 0.06}]})"));
  return seeds;
}

bool read_layout_file(ByteView bytes) {
  const Result<ImportedLayout> layout = import_layout(std::string(bytes.begin(), bytes.end()), "a");
  return layout && read_track_file(bytes_of_text(layout->track));
}

/// Small, so that most of the time goes on the importer and not on the race.
std::vector<Bytes> layout_seeds() {
  const Bytes bare = sound(read_file(checkout / "tests/compatibility/sources/kept.layout.txt"));
  const std::string oval(bare.begin(), std::ranges::find(bare, '\n'));
  return {
      bare,
      bytes_of_text("const COMPATIBILITY_ID = 26586;\nvar compat = parseInt(26590) < "
                    "COMPATIBILITY_ID;\nvar text = '" +
                    oval + "';"),
      bytes_of_text("https://example.com/#t=TGFuMzsxNDU7MTAwOzA7MDswI0xhbjM7NTU7MTAwOzE4MDswOzAj")};
}

bool read_rules_file(ByteView bytes) {
  // With no paths, so that no input makes it open a file of the machine's as a base.
  const std::filesystem::path file = InputFolder::write("input.rules.json", bytes);
  Warnings warnings;
  const Result<Rules> rules = load_rules("input", {file.parent_path(), false}, &warnings);
  return rules && exercise(*rules);
}

std::vector<Bytes> rules_seeds() {
  std::vector<Bytes> seeds =
      seed_files({"examples/children.rules.json", "examples/time-trial.rules.json",
                  "examples/endurance.rules.json", "server/content/builtin/battle.rules.json",
                  "tests/compatibility/sources/kept.rules.json"});
  seeds.push_back(bytes_of_text(R"({"base": "open", "points": [5, 2], "end_when_decided": true,
    "teams": [{"name": "a", "seats": [0, 2]}, {"name": "b", "seats": [1]}],
    "class": {"parts": []}, "respawn": {"limit": 1}})"));
  return seeds;
}

bool read_scene_file(ByteView bytes) {
  Warnings warnings;
  const Result<SceneSpec> scene =
      load_scene(InputFolder::write("input.json", bytes), {}, &warnings);
  return scene && exercise(*scene);
}

std::vector<Bytes> scene_seeds() {
  return seed_files(
      {"examples/arm.scene.json", "examples/door.scene.json", "examples/obstacles.scene.json",
       "examples/plate.scene.json", "examples/spring.scene.json", "examples/straight.scene.json",
       "examples/suspension.scene.json", "examples/tuned.scene.json", "examples/zones.scene.json"});
}

/// As a fixed mesh, as one that moves, and as a look.
bool read_mesh_file(ByteView bytes) {
  InputFolder::write("input.glb", bytes);
  return read_scene_file(bytes_of_text(R"({"frames": 1, "bodies": [
    {"name": "fixed", "fixed": true, "shapes": [{"mesh": "input.glb"}], "look": "input.glb"},
    {"name": "moving", "position": [0, 0.09, 0], "shapes": [{"mesh": "input.glb"}]}]})"));
}

std::vector<Bytes> mesh_seeds() {
  const SubMesh pyramid{.vertices = {{0, 0, 0}, {0.1, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}},
                        .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  const std::string nested = R"({"children":[1],"scale":[1,2,1],"rotation":[0,0,0,1]},)"
                             R"({"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0.1,0,0,1]})";
  return {bytes_of_text(testing::GlbWriter::glb_of(pyramid)),
          sound(read_file(PITWALL_SOURCE_DIR "/tests/compatibility/sources/livery.glb")),
          bytes_of_text(testing::GlbWriter::glb_of(pyramid, nested))};
}

constexpr std::string_view sound_trace =
    R"({"frame":0,"hash":"9f2c","bodies":[{"name":"a","mass":0.1,"p":[0,1,0]}],"contacts":[]}
{"frame":6,"hash":"01ab","bodies":[{"name":"a","mass":0.1,"p":[0,0.01,0]}],)"
    R"("contacts":[{"a":"a","b":"ground","points":[{"p":[0,0,0],"force":0.24}]}]}
)";

cli::TraceComparison compare_traces(std::string_view a, std::string_view b) {
  std::istringstream first{std::string(a)};
  std::istringstream second{std::string(b)};
  return cli::diff_traces({"a", first}, {"b", second});
}

bool read_trace(ByteView bytes) {
  const std::string text(bytes.begin(), bytes.end());
  try {
    promise(!compare_traces(text, text).difference, "a trace is the same as itself");
    promise(compare_traces(text, sound_trace).difference.has_value() ==
                compare_traces(sound_trace, text).difference.has_value(),
            "two traces differ in either order or in neither");
    return true;
  } catch (const Failure&) {
    return false;
  }
}

std::vector<Bytes> trace_seeds() { return {bytes_of_text(sound_trace)}; }

}  // namespace

std::span<const Reader> text_readers() {
  static constexpr auto readers = std::to_array<Reader>({
      {"car", read_car_file, car_seeds},
      {"track", read_track_file, track_seeds},
      {"pieces", read_track_file, piece_seeds},
      {"layout", read_layout_file, layout_seeds},
      {"rules", read_rules_file, rules_seeds},
      {"scene", read_scene_file, scene_seeds},
      {"mesh", read_mesh_file, mesh_seeds},
      {"trace", read_trace, trace_seeds},
  });
  return readers;
}

}  // namespace pitwall::fuzz
