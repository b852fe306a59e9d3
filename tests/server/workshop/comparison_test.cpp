#include <nlohmann/json.hpp>

#include "server/workshop/comparison.hpp"
#include "tests/server/cli/run.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

/// A straight of 6 m, with a beam 4 m along it that only a low car passes under.
constexpr const char* track_with_beam = R"({"name": "a <beam>", "closed": false,
  "route": [{"position": [0, 0, 0], "width": 0.3}, {"position": [0, 0, -3]}, {"position": [0, 0, -6]}],
  "bodies": [{"name": "beam", "fixed": true, "position": [0, 0.105, -4],
              "shapes": [{"box": [1, 0.1, 0.1]}]}]})";

std::string plain_car_edited(const Scratch& folder, const std::string& from,
                             const std::string& to) {
  return folder.write("b.car.json", edited(contents_of(example_path("plain.car.json")), from, to));
}

TEST_CASE("A comparison gives the times of the races with its seeds, on any number of threads") {
  const Scratch folder;
  const std::string track = folder.write("t.track.json", track_with_beam);
  const std::string plain = example_path("plain.car.json");
  const std::string slow =
      plain_car_edited(folder, R"("surface_top_speed_mps": 3.5)", R"("surface_top_speed_mps": 3)");
  const auto compare = [&](const char* flag) {
    return output_of({"compare", slow, plain, "--track", track, "--starts", "3", "--json", flag});
  };
  const std::string out = compare("--threads=1");
  CHECK(compare("--threads=4") == out);
  const auto report = nlohmann::json::parse(out);
  const auto race = nlohmann::json::parse(output_of(
      {"race", "--track", track, "--cars", plain, "--seed", "2", "--no-skills", "--json"}));
  const nlohmann::json& a = report.at("cars").at(0);
  const nlohmann::json& b = report.at("cars").at(1);
  CHECK(b.at("runs").at(1).at("time_s") == race.at("results").at(0).at("time_s"));
  CHECK(b.at("finish_rate") == 1);
  const nlohmann::json& speeds = a.at("speeds_mps");
  CHECK(speeds.at(speeds.size() * 3 / 4).get<double>() == Approx(3).margin(0.1));
  CHECK(report.at("difference_s").at("mean").get<double>() ==
        Approx(b["time_s"]["mean"].get<double>() - a["time_s"]["mean"].get<double>()));
  CHECK_THAT(output_of({"compare", slow, plain, "--track", track, "--starts", "2"}),
             Contains("2 of 2 (100%)") && Contains("B is faster by") && Contains("Neither leaves"));
}

TEST_CASE("The starts of a comparison differ on a course with bends") {
  const auto report = nlohmann::json::parse(
      output_of({"compare", "kit", "kit", "--track", "circuit", "--starts", "3", "--json"}));
  const nlohmann::json& times = report.at("cars").at(0).at("time_s");
  CHECK(times.at("least") < times.at("most"));
}

TEST_CASE("A comparison says where a car leaves the course, and plots it") {
  const Scratch folder;
  const std::string tall = plain_car_edited(
      folder, R"({"box": [0.048, 0.026, 0.09]})",
      R"({"box": [0.048, 0.026, 0.09]}, {"box": [0.01, 0.04, 0.01], "position": [0, 0.02, 0]})");
  const auto report = nlohmann::json::parse(
      output_of({"compare", example_path("plain.car.json"), tall, "--track",
                 folder.write("t.track.json", track_with_beam), "--starts", "2", "--rules", "open",
                 "--svg", folder.path("p.svg"), "--json"}));
  CHECK(report.at("cars").at(0).at("finishes") == 2);
  CHECK(report.at("difference_s").is_null());
  const nlohmann::json& b = report.at("cars").at(1);
  CHECK(b.at("finish_rate") == 0);
  CHECK(b.at("time_s").is_null());
  REQUIRE(b.at("mishaps").size() == 1);
  CHECK(b["mishaps"][0].at("seeds") == nlohmann::json{1, 2});
  CHECK(b["mishaps"][0].at("route_point") == 1);
  CHECK(b["mishaps"][0].at("distance").get<double>() == Approx(3.95).margin(0.3));
  CHECK_THAT(contents_of(folder.path("p.svg")),
             Catch::StartsWith("<svg ") && Contains("a &lt;beam&gt;") &&
                 Contains("after route[1], at [") && Contains("], seed 2") &&
                 Contains("<circle class='time'"));
}

TEST_CASE("The margin of a mean is that of Student's t") {
  const std::vector<double> samples{2, 4, 4, 4, 5, 5, 7, 9};
  const cli::Spread spread = *cli::Spread::of(samples);
  CHECK(spread.mean == 5);
  CHECK(spread.deviation == Approx(std::sqrt(32.0 / 7)));
  CHECK(*spread.margin() == Approx(2.365 * std::sqrt(4.0 / 7)).epsilon(0.01));
  CHECK(*cli::Spread::of(std::span(samples).first(2))->margin() == Approx(12.706));
  CHECK(!cli::Spread::of(std::span(samples).first(1))->margin());
}

TEST_CASE("A comparison that cannot run is refused with the cause") {
  const Scratch folder;
  const std::string track = folder.write("t.track.json", track_with_beam);
  for (const auto& [flag, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--laps=2", "speed cannot start on a <beam>: laps"},
           {"--starts=0", "--starts"},
           {"--svg=" + folder.write("notes.txt", "mine"), "will not overwrite"}}) {
    const ProgramRun run({"compare", "speed", "heavy", "--track", track, flag});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, Contains(cause));
  }
}

}  // namespace
}  // namespace pitwall::testing
