#include <nlohmann/json.hpp>

#include "tests/server/cli/run.hpp"

namespace pitwall::testing {
namespace {

std::vector<std::string> sprint_race(std::vector<std::string> flags) {
  const std::string track = PITWALL_SOURCE_DIR "/tests/protocol/content/sprint.track.json";
  flags.insert(flags.begin(), {"race", "--json", "--cars", "control,heavy", "--track", track});
  return flags;
}

nlohmann::json json_output_of(std::vector<std::string> arguments) {
  return nlohmann::json::parse(output_of(std::move(arguments)));
}

TEST_CASE("Each command gives the same hash for a race's rules") {
  const Scratch scratch;
  const std::string rules = example_path("children.rules.json");
  const std::string replay = scratch.path("race.pwr");
  const auto race =
      json_output_of(sprint_race({"--rules", rules, "--grid", "1,0", "--record", replay}));
  CHECK(race["rules"] == "children");
  for (const auto& row : race["results"]) CHECK(row["grid_slot"] == 1 - row["seat"].get<int>());
  const auto& hash = race["rules_sha256"];
  CHECK(json_output_of({"bake", "--json", rules, scratch.path("baked")})["sha256"] == hash);
  CHECK(json_output_of({"check", "--json", rules})["rules"]["sha256"] == hash);
  CHECK(json_output_of({"verify", "--json", replay})["rules_sha256"] == hash);
  const auto inspected = json_output_of({"inspect", "--json", replay})["rules"];
  CHECK(inspected["sha256"] == hash);
  CHECK(inspected["values"]["skills.boost.frames"] == 90);
}

TEST_CASE("Each seat of an offline race has the driver that was named") {
  const Scratch scratch;
  const std::string replay = scratch.path("race.pwr");
  output_of(sprint_race({"--drivers", "idle, random", "--record", replay}));
  const auto inputs = json_output_of({"inspect", "--json", replay})["inputs"];
  REQUIRE_FALSE(inputs.empty());
  for (const auto& input : inputs) CHECK(input["seat"] == 1);
}

TEST_CASE("A mistake in a race's rules, grid or drivers names its flag or file") {
  const auto [flag, value, words] = GENERATE(table<std::string, std::string, std::string>({
      {"--rules", "batle", "did you mean \"battle\"?"},
      {"--grid", "0,0", "--grid: must list each of the seats 0 to 1"},
      {"--grid", "256,1", "--grid: \"256\" is not"},
      {"--grid", "0,", "--grid: slot 1 has no seat"},
      {"--drivers", "bot,idel", "--drivers: unknown driver \"idel\""},
      {"--drivers", "bot,bot,bot", "--drivers: lists 3, but --cars lists 2"},
  }));
  const ProgramRun run(sprint_race({flag, value}));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Catch::Contains(words));
}

TEST_CASE("Check holds a car to the class of the rules") {
  const Scratch scratch;
  const std::string car =
      scratch.write("fast.car.json",
                    edited(contents_of(example_path("plain.car.json")), "mps\": 3.5", "mps\": 9"));
  const ProgramRun refused({"check", car});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Catch::Contains("the class of \"battle\""));
  CHECK(ProgramRun({"check", "--rules", "open", car}).status == 0);
  CHECK_THAT(
      output_of({"check", scratch.write("light.rules.json", R"({"class": {"max_mass": 0.3}})")}),
      Catch::Contains("the built-in car heavy may not race"));
}

TEST_CASE("A dispute tells of a mishap with the match's own penalty, or with none") {
  const auto [respawn, words] = GENERATE(table<std::string, std::string>(
      {{R"({"penalty_s": 7, "limit": 1})", "respawned with a penalty of 7 s"},
       {"null", "The car was stuck."}}));
  const Scratch scratch;
  const std::string track = scratch.write("blocked.track.json", R"({"closed": false,
      "route": [{"position": [0, 0, 0], "width": 0.8, "wall_height": 0.08}, {"position": [0, 0, -4]}],
      "bodies": [{"name": "wall", "fixed": true, "position": [0, 0.1, -0.6], "shapes": [{"box": [1, 0.2, 0.1]}]}]})");
  const std::string rules = scratch.write(
      "r.rules.json", R"({"grid": {"countdown_frames": 0}, "respawn": )" + respawn + "}");
  const std::string replay = scratch.path("race.pwr");
  output_of({"race", "--track", track, "--cars", "control", "--no-skills", "--rules", rules,
             "--record", replay});
  CHECK_THAT(output_of({"dispute", replay, "--seat", "0"}), Catch::Contains(words));
}

}  // namespace
}  // namespace pitwall::testing
