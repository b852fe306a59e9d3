#include "tests/server/cli/run.hpp"

namespace pitwall::testing {
namespace {

TEST_CASE("No command writes over a file that it reads, or over a file of another kind") {
  const Scratch scratch;
  const std::string car = scratch.write("a.car.json", contents_of(example_path("plain.car.json")));
  const std::string track = scratch.write(
      "short.track.json",
      R"({"closed": false, "route": [{"position": [0, 0, 0]}, {"position": [0, 0, -5]}]})");
  const std::string scene = scratch.write("empty.scene.json", R"({"frames": 1})");
  const std::string layout = scratch.write("a.txt", contents_of(example_path("club.layout.txt")));
  const std::string key = scratch.path("signing.key");
  const std::string replay = scratch.path("race.pwr");
  output_of({"keygen", key});
  output_of({"race", "--track", track, "--cars", car, "--signing-key", key, "--record", replay});

  // The last word of each is the file to write.
  const std::vector<std::vector<std::string>> commands{
      {"bake", car, car},
      {"import", layout, layout},
      {"race", "--track", track, "--cars", car, "--record", track},
      {"race", "--track", track, "--cars", "heavy," + car, "--record", car},
      {"race", "--track", track, "--cars", car, "--signing-key", key, "--record", key},
      {"lab", scene, "--save-at", "0", "--save", scene},
      {"lab", car, "--sweep-headings", "3", "--svg", car},
      {"check", track, "--svg", track},
      {"dispute", replay, "--seat", "0", "--html", replay},
      {"dispute", replay, "--seat", "0", "--key", key + ".pub", "--html", key + ".pub"},
      {"bot", "--connect", "127.0.0.1:0", "--car", car, "--receipts", car},
      {"bake", car, track},
      {"import", layout, replay},
      {"race", "--track", track, "--cars", car, "--record", key},
      {"lab", scene, "--save-at", "0", "--save", car},
      {"lab", car, "--sweep-headings", "3", "--svg", scene},
      {"dispute", replay, "--seat", "0", "--html", layout},
      {"bot", "--connect", "127.0.0.1:0", "--receipts", replay}};
  for (const std::vector<std::string>& command : commands) {
    const std::string& file = command.back();
    CAPTURE(command);
    const std::string before = contents_of(file);
    const ProgramRun run(command);
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Catch::Contains(file));
    REQUIRE(contents_of(file) == before);
  }
}

TEST_CASE("A bot may add to a file of receipts under any name") {
  const Scratch scratch;
  const std::string kept = scratch.write(
      "kept.txt", contents_of(example_path("../tests/compatibility/0.1.0/ada.receipts")));
  // The address is read after the file has been accepted.
  CHECK_THAT(ProgramRun({"bot", "--connect", "bad://", "--receipts", kept}).err,
             Catch::Contains("--connect"));
}

}  // namespace
}  // namespace pitwall::testing
