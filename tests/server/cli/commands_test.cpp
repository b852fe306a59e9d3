// One file for these four commands, because reading JSON is slow to compile.
#include <nlohmann/json.hpp>

#include "protocol/replay_file.hpp"
#include "tests/server/cli/run.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;
using Arguments = std::vector<std::string>;

std::vector<nlohmann::json> json_lines(const std::string& text) {
  std::vector<nlohmann::json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

nlohmann::json json_of(Arguments arguments) {
  arguments.emplace_back("--json");
  return nlohmann::json::parse(output_of(arguments));
}

const std::string short_scene = R"({"frames": 50, "every": 20, "world": {"substeps": 8},
    "ground": {"material": "asphalt"},
    "cars": [{"name": "a", "car": "control", "position": [0, 0.016, 0]}]})";

TEST_CASE("The trace prints frame 0, each nth and the last, with bodies and contact forces") {
  const auto lines = json_lines(output_of({"lab", Scratch().write("s.json", short_scene)}));
  std::vector<int> frames;
  frames.reserve(lines.size());
  for (const auto& line : lines) frames.push_back(line.at("frame"));
  CHECK(frames == std::vector{0, 20, 40, 50});
  const nlohmann::json& bodies = lines[2].at("bodies");
  CHECK(bodies.size() == 11);
  CHECK(bodies[0].at("name") == "a/chassis");
  CHECK(bodies[0].at("v")[2] < -1);
  double weight = 0;
  for (const auto& body : bodies) weight += 9.81 * body.at("mass").get<double>();
  double support = 0;
  for (const auto& contact : lines[2].at("contacts")) {
    CHECK(contact.at("b") == "ground");
    for (const auto& point : contact.at("points")) support += point.at("force").get<double>();
  }
  CHECK(support == Approx(weight).epsilon(0.02));
}

TEST_CASE("The trace is the same scalar, with threads, while saving and after restoring") {
  const Scratch scratch;
  const std::string scene = scratch.write("s.json", short_scene);
  const std::string saved = scratch.path("saved");
  const std::string trace = output_of({"lab", scene});
  CHECK(output_of({"lab", scene, "--simd", "scalar", "--threads", "2"}) == trace);
  CHECK(output_of({"lab", scene, "--save-at", "20", "--save", saved}) == trace);
  CHECK(output_of({"lab", scene, "--restore", saved}) == trace.substr(trace.find("{\"frame\":20")));
}

TEST_CASE("A snapshot of another world is refused with status 1, and a broken one with 2") {
  const Scratch scratch;
  const std::string scene = scratch.write("s.json", short_scene);
  const std::string saved = scratch.path("saved");
  output_of({"lab", scene, "--save-at", "20", "--save", saved});
  const std::string other = scratch.write("o.json", edited(short_scene, ": 8", ": 4"));
  const ProgramRun refused({"lab", other, "--restore", saved});
  CHECK(refused.status == 1);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, Contains("substeps: the snapshot has 8, this world has 4"));
  const std::string cut = scratch.write("cut", contents_of(saved).substr(0, 100));
  CHECK(ProgramRun({"lab", scene, "--restore", cut}).status == 2);
}

TEST_CASE("A sweep reports a known yaw, past half a turn, at every heading under both policies") {
  const Scratch scratch;
  const std::string scene = scratch.write("s.json", R"({"frames": 60, "bodies": [
      {"name": "top", "spin": [0, 4, 0], "shapes": [{"sphere": 0.1}]}]})");
  const auto report = json_of({"lab", scene, "--sweep-headings", "4", "--svg", scratch.path("p")});
  CHECK(report.at("headings_deg") == nlohmann::json{0, 90, 180, 270});
  REQUIRE(report.at("policies").size() == 2);
  for (const auto& policy : report["policies"]) {
    CHECK(policy.at("yaw_deg").size() == 4);
    CHECK(policy.at("mean_deg").get<double>() == Approx(degrees(4)).epsilon(1e-3));
    CHECK(policy.at("first_harmonic_deg") < 0.01);
  }
  CHECK_THAT(contents_of(scratch.path("p")), Catch::StartsWith("<svg") && Contains("mean 229"));
}

TEST_CASE("A sweep turns a body with its joints and with all that they hold") {
  const Scratch scratch;
  const std::string holder = GENERATE("world", "post");
  const std::string scene = scratch.write("s.json",
                                          R"({"frames": 15, "bodies": [
      {"name": "post", "fixed": true, "position": [0, 0.5, 0], "shapes": [{"sphere": 0.01}]},
      {"name": "door", "position": [0.2, 0, 0], "spin": [0, 2, 0], "velocity": [0, 0, -0.4],
       "shapes": [{"sphere": 0.05}]},
      {"name": "knob", "position": [0.4, 0, 0], "spin": [0, 2, 0], "velocity": [0, 0, -0.8],
       "shapes": [{"sphere": 0.05}]}],
    "joints": [{"name": "weld", "a": "knob", "b": "door", "frame_b": {"position": [0.2, 0, 0]}},
      {"name": "hinge", "a": ")" + holder + R"(", "b": "door", "twist": "free",
       "frame_a": {"position": [0, )" + (holder == "post" ? "-0.5" : "0") +
                                              R"(, 0], "rotation": [0, 0, 0.7071, 0.7071]},
       "frame_b": {"position": [-0.2, 0, 0], "rotation": [0, 0, 0.7071, 0.7071]}}]})");
  const auto report = json_of({"lab", scene, "--sweep-headings", "4"});
  REQUIRE(report.at("policies")[1].at("yaw_deg").size() == 4);
  for (const double yaw : report["policies"][1]["yaw_deg"]) {
    CHECK(yaw == Approx(degrees(0.5)).epsilon(0.01));
  }
}

TEST_CASE("A sweep of a built-in car finds it fair, on any number of threads") {
  const std::string car = GENERATE("heavy", "control", "speed");
  const auto report = json_of({"lab", car, "--sweep-headings", "3", "--threads", "2"});
  CHECK(report.at("frames") == 1200);
  CHECK(report.at("policies")[1].at("largest_deg") <= 0.05);
  CHECK(report == json_of({"lab", car, "--sweep-headings", "3"}));
}

TEST_CASE("Each built-in car laps the oval alone with no respawn") {
  const auto race = json_of({"race", "--track", "oval", "--laps", "2", "--cars",
                             GENERATE("heavy", "control", "speed"), "--seed", GENERATE("1", "2")});
  CHECK(race.at("results")[0].at("status") == "finished");
  CHECK(race["results"][0].at("respawns") == 0);
}

TEST_CASE("Eight built-in cars all finish the oval") {
  const auto race = json_of({"race", "--track", "oval", "--seed", GENERATE("1", "2"), "--cars",
                             "heavy,control,speed,heavy,control,speed,heavy,control"});
  REQUIRE(race.at("results").size() == 8);
  for (const auto& result : race["results"]) CHECK(result.at("status") == "finished");
}

TEST_CASE("A race depends on its seed and its skills, and its replay ends as it did") {
  const Scratch scratch;
  const auto race = [](Arguments more) {
    more.insert(more.begin(), {"race", "--track", "oval", "--cars", "speed"});
    return json_of(more);
  };
  const auto first = race({"--record", scratch.path("r.pwr")});
  CHECK(race({}) == first);
  CHECK(race({"--seed", "2"}).at("hash") != first.at("hash"));
  CHECK(race({"--no-skills"})["results"][0].at("time_s") > first["results"][0].at("time_s"));

  const std::string file = contents_of(scratch.path("r.pwr"));
  const Bytes bytes(file.begin(), file.end());
  Result<ReplayReader> reader = ReplayReader::open(bytes);
  REQUIRE(reader);
  std::optional<ReplayRecord> last;
  for (auto entry = reader->next(); entry.record; entry = reader->next()) last = entry.record;
  CHECK(first.at("hash") == hash_to_hex(std::get<MatchEnd>(last.value()).hash));
}

TEST_CASE("Every example passes the check, and the built-in cars and track draw no warning") {
  Arguments arguments{"check", "--json", "heavy", "control", "speed", "oval", "pack"};
  for (const auto& file : std::filesystem::directory_iterator(example_path(""))) {
    if (file.path().extension() == ".json") arguments.push_back(file.path());
  }
  const auto lines = json_lines(output_of(arguments));
  CHECK(lines.size() == arguments.size() - 2);
  for (std::size_t i = 0; i < 4; ++i) CHECK(lines.at(i).at("warnings") == nlohmann::json::array());
}

/// Both front tires are square, since the class of `battle` takes tires only in pairs.
std::string square_wheeled_car() {
  const std::string round = R"("cylinder": {"radius": 0.016, "width": 0.012})";
  const std::string square = R"("box": [0.012, 0.032, 0.032])";
  return edited(edited(contents_of(example_path("plain.car.json")), round, square), round, square);
}

TEST_CASE("The check reports every file, warns of a square wheel, and fails only on an error") {
  const Scratch scratch;
  const std::string square = scratch.write("square.json", square_wheeled_car());
  CHECK_THAT(output_of({"check", square}), Contains("warning: " + square + ": parts[tire-fl]"));

  const std::string track = scratch.write(
      "t.json", edited(contents_of(example_path("oval.track.json")), "\"route\"",
                       R"("joints": [{"name": "j", "a": "world", "b": "gate"}], "route")"));
  const ProgramRun run({"check", "--json", track, scratch.write("c.toml", "lisen = 1"), square});
  CHECK(run.status == 2);
  const auto lines = json_lines(run.out);
  REQUIRE(lines.size() == 3);
  CHECK_THAT(lines[0].at("error"), Contains(track + ": joints[j].b"));
  CHECK_THAT(lines[1].at("error"), Contains("c.toml") && Contains("lisen"));
  CHECK(lines[2].at("ok") == true);
}

TEST_CASE("The check gives a cost in work and as a multiple of a built-in's") {
  const auto car = json_of({"check", "control"}).at("cost");
  CHECK(car.at("multiple") == 1);
  CHECK(car.at("of") == "control");
  CHECK(car.at("cars") == 8);
  CHECK(car.at("counters").at("work").at("mean") > 0);
  CHECK(car["counters"]["work"].at("max") > car["counters"]["work"]["mean"]);
  CHECK_THAT(output_of({"check", "oval"}), Contains("\n  cost: 1.0 times that of oval; with 8"));

  const Scratch scratch;
  const std::string plain = example_path("plain.car.json");
  const std::string square = scratch.write("square.json", square_wheeled_car());
  const auto cost = [](const std::string& file) { return json_of({"check", file}).at("cost"); };
  CHECK(cost(square).at("multiple") > cost(plain).at("multiple"));
  const auto urban = cost("urban");
  CHECK(urban == cost("urban"));
  CHECK(urban.at("of") == "oval");
  CHECK(urban.at("multiple").get<double>() ==
        Approx(urban["counters"]["work"]["mean"].get<double>() /
               cost("oval")["counters"]["work"]["mean"].get<double>()));
}

TEST_CASE("The bench runs the whole scene on both solvers") {
  const Scratch scratch;
  const std::string scene = scratch.write("s.json", short_scene);
  const auto bench = json_of({"bench", scene});
  const auto hash = json_lines(output_of({"lab", scene})).back().at("hash");
  CHECK(bench.at("hashes_agree") == true);
  CHECK(bench.at("scalar").at("simd") == "scalar");
  CHECK(bench.at("vector").at("simd") != "scalar");
  CHECK(bench["scalar"].at("hash") == hash);
  CHECK(bench["vector"].at("hash") == hash);
  // One car on level ground takes each of the scene's 8 substeps, and no more.
  CHECK(bench.at("counters").at("substeps").at("mean") == 8);
  CHECK(bench["counters"]["substeps"].at("max") == 8);
  CHECK_THAT(output_of({"bench", scene}), Contains("contact_solves"));
}

TEST_CASE("The bench times the race that the race command runs") {
  const std::string track = PITWALL_SOURCE_DIR "/tests/protocol/content/sprint.track.json";
  const auto bench = json_of({"bench", "--race", track, "--seed", "5", "--runs", "2"});
  const auto race = json_of({"race", "--track", track, "--seed", "5", "--cars",
                             "heavy,control,speed,heavy,control,speed,heavy,control"});
  CHECK(bench.at("frames") == race.at("frames"));
  CHECK(bench.at("vector").at("hash") == race.at("hash"));
  CHECK(bench.at("longest_frame") < race.at("frames"));
  CHECK(bench.at("counters").at("work").at("max") > 0);
}

TEST_CASE("Bad usage exits with 2 and its cause, as JSON too") {
  const std::string scene = example_path("plate.scene.json");
  auto [arguments, message] = GENERATE_COPY(table<Arguments, std::string>({
      {{"rase"}, R"(did you mean "race"?)"},
      {{"race", "--track", "oval"}, "--cars is required"},
      {{"race", "--track", "ovl", "--cars", "speed"},
       R"(unknown track "ovl"; did you mean "oval")"},
      {{"race", "--track", "oval", "--cars", "speed,,heavy"}, "seat 1 has no car"},
      {{"race", "--track", "oval", "--cars", "speed", "--laps", "0"},
       R"(--laps: "0" is not a whole number from 1 to 99)"},
      {{"race", "--trak", "oval", "--cars", "speed"}, "unknown flag --trak; did you mean --track?"},
      {{"race", "--track", "oval", "--cars", "speed", "heavy"}, R"("heavy" is one argument too)"},
      {{"race", "--track", "oval", "--cars", "a", "--cars", "b"},
       "--cars: is given more than once"},
      {{"race", "--track", "speed", "--cars", "oval"}, "that is a built-in car, and not one of: "},
      {{"race", "--track", "oval", "--cars", "speed", "--rules", "classic"}, "speed: parts: "},
      {{"bake", "oval"}, "FILE is required (see pitwall bake --help)"},
      {{"bake", "ovl", "x"}, R"(did you mean the built-in track "oval"?)"},
      {{"race", "--track", "oval", "--cars", "speed", "--seed", "-1"}, "--seed"},
      {{"lab", scene, "--save", "x"}, "go together"},
      {{"lab", scene, "--save-at", "7", "--save", "x"}, "goes from 0 to 6"},
      {{"lab", scene, "--simd", "fast"}, "is not one of scalar, best"},
      {{"lab", scene, "--sweep-headings", "2"}, "from 3 to"},
      {{"lab", "oval", "--sweep-headings", "4"}, "is a track"},
      {{"bench", "missing.json"}, "missing.json: cannot open"},
      {{"bench", scene, "--race", "oval"}, "in place of a scene"},
      {{"bench", "--seed", "2"}, "--seed: needs --race"},
      {{"lab", "missing", "--sweep-headings", "4"}, "missing: cannot open"},
  }));
  arguments.emplace_back("--json");
  const ProgramRun run(arguments);
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains(message));
  CHECK_THAT(nlohmann::json::parse(run.out).at("error"), Contains(message));
}

}  // namespace
}  // namespace pitwall::testing
