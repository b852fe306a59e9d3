#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "server/workshop/balance.hpp"
#include "tests/server/cli/run.hpp"

namespace pitwall::testing {
namespace {

/// Of two cars on a straight of 8 m. A flag in `more` must not be one of these.
std::vector<std::string> balance_sprint(std::vector<std::string> more) {
  const std::string track = PITWALL_SOURCE_DIR "/tests/protocol/content/sprint.track.json";
  more.insert(more.begin(), {"balance", "--seats", "2", "--races", "6", "--track", track});
  return more;
}

nlohmann::json balance_json(std::vector<std::string> more) {
  more.emplace_back("--json");
  return nlohmann::json::parse(output_of(balance_sprint(std::move(more))));
}

TEST_CASE("A share of wins has Wilson's interval") {
  const cli::Record record{.races = 100, .seats = 2, .wins = 20};
  CHECK(record.win_interval().least == Approx(0.1334).margin(1e-4));
  CHECK(record.win_interval().most == Approx(0.2888).margin(1e-4));
}

TEST_CASE("Balance finds a grid that decides every race, and shares a dead heat") {
  const Scratch folder;
  const auto front_share = [&](const std::string& same_distance) {
    const std::string rules =
        folder.write("r.rules.json",
                     R"({"slipstream": null, "grid": {"same_distance": )" + same_distance + "}}");
    const auto report = balance_json({"--cars", "control", "--drivers", "idle", "--rules", rules});
    CHECK(report.at("skills").empty());
    CHECK(report.at("slots").at(0).at("even_share") == 0.5);
    return report["slots"][0].at("win_share");
  };
  CHECK(front_share("false") == 1);
  CHECK(front_share("true") == 0.5);
}

TEST_CASE("Balance finds the better car, driver and skill, on any number of threads") {
  const std::string plain = example_path("plain.car.json");
  const auto cars = balance_json({"--cars", plain + ",control", "--drivers", "idle"}).at("cars");
  CHECK(cars.at(1).at("car") == "control");
  CHECK(cars[1].at("wins") == 6);
  CHECK(cars[0].at("places_lost") == 0.5);

  const auto drivers =
      balance_json({"--cars", "control", "--drivers", "idle,bot", "--skills", "none"});
  CHECK(drivers.at("drivers").at(1).at("driver") == "expert");
  CHECK(drivers["drivers"][1].at("win_share") > 0.5);

  const auto report = balance_json({"--cars", "control", "--skills", "boost", "--threads", "3"});
  CHECK(report.at("skills").at(0).at("skill") == "boost");
  CHECK(report["skills"][0].at("starts") == 6);
  CHECK(report["skills"][0].at("places_lost") > 0);
  CHECK(report == balance_json({"--cars", "control", "--skills", "boost", "--threads", "1"}));
}

TEST_CASE("Balance prints tables and plots them, with names as text") {
  const Scratch folder;
  const std::string car = folder.write("<b>.car.json", contents_of(example_path("plain.car.json")));
  const std::string out =
      output_of(balance_sprint({"--cars", car, "--skills", "jump", "--svg", folder.path("b.svg")}));
  CHECK_THAT(out, Catch::StartsWith("sprint under battle: 6 races of 2 cars") &&
                      Catch::Contains("95% interval") && Catch::Contains("\njump "));
  CHECK_THAT(contents_of(folder.path("b.svg")), Catch::Contains("Wins by slot") &&
                                                    Catch::Contains("&lt;b&gt;") &&
                                                    !Catch::Contains("<b>"));
}

TEST_CASE("A mistake in the flags of balance is named") {
  const auto [flag, value, words] = GENERATE(table<std::string, std::string, std::string>({
      {"--skills", "bost", "did you mean \"boost\"?"},
      {"--drivers", "bot,bot,bot", "--drivers: lists 3, but --seats is 2"},
      {"--grid", "0,0", "--grid: must list each"},
      {"--rules", "classic", "control: parts"},
      {"--laps", "2", "laps: must be 1"},
  }));
  const ProgramRun run(balance_sprint({"--cars", "control", flag, value}));
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Catch::Contains(words));
}

}  // namespace
}  // namespace pitwall::testing
