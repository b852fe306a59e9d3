#include "server/telemetry/metrics.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <locale>
#include <sstream>

#include "server/base/files.hpp"
#include "server/base/json_writer.hpp"
#include "server/base/log.hpp"
#include "server/telemetry/match_meter.hpp"

namespace pitwall {
namespace {

using Catch::Contains;

TEST_CASE("Frames of 0.2 ms and 0.8 ms land in different buckets, and a long one is an overrun") {
  Metrics metrics;
  for (const double seconds : {0.0002, 0.0008, 0.02}) metrics.observe_frame(seconds);
  const std::string text = metrics.scrape({});
  CHECK_THAT(text, Contains("pitwall_frame_seconds_bucket{le=\"0.0005\"} 1\n"));
  CHECK_THAT(text, Contains("pitwall_frame_seconds_bucket{le=\"0.001\"} 2\n"));
  CHECK_THAT(text, Contains("pitwall_frames_total 3\n"));
  CHECK_THAT(text, Contains("pitwall_frame_overruns_total 1\n"));
}

TEST_CASE("The number of series never grows") {
  Metrics metrics;
  const auto lines = std::ranges::count(metrics.scrape({}), '\n');
  metrics.count_rejection("constants");
  metrics.count_rejection("a word of a client's");
  const std::string text = metrics.scrape({{1, 2, 1000, 4}, 8});
  CHECK(std::ranges::count(text, '\n') == lines);
  CHECK_THAT(text, Contains("pitwall_handshake_rejections_total{reason=\"constants\"} 1\n"));
  CHECK_THAT(text, Contains("pitwall_matches{state=\"finished\"} 1000\n"));
}

TEST_CASE("Each sample stands below the help of its own family") {
  std::istringstream page(Metrics().scrape({}));
  std::string family = "none";
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("# HELP ")) family = line.substr(7, line.find(' ', 7) - 7);
    if (!line.starts_with('#')) CHECK_THAT(line, Catch::StartsWith(family));
  }
}

TEST_CASE("Metrics are the same bytes in a locale with decimal commas") {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  Metrics metrics;
  for (int i = 0; i < 1234; ++i) metrics.observe_frame(0.25);
  const auto steady_part = [&] {
    const std::string text = metrics.scrape({});
    return text.substr(0, text.find("pitwall_cpu_throttled"));
  };
  const std::string plain = steady_part();
  const std::locale before = std::locale::global({std::locale(), new Continental});
  const std::string local = steady_part();
  std::locale::global(before);
  CHECK(local == plain);
}

TEST_CASE("The manual lists every metric") {
  const std::string manual = *read_text_file(PITWALL_SOURCE_DIR "/docs/metrics.md");
  std::istringstream page(Metrics().scrape({}));
  int listed = 0;
  for (std::string word; page >> word;) {
    if (word != "TYPE" || !(page >> word)) continue;
    INFO(word);
    CHECK(manual.find("`" + word) != std::string::npos);
    ++listed;
  }
  CHECK(listed > 0);
}

TEST_CASE("A match's figures name its worst frame and the stage that took most of it") {
  Metrics metrics;
  MatchMeter meter(metrics);
  const auto at = [](int us) {
    return MatchMeter::Clock::time_point(std::chrono::microseconds(us));
  };
  for (const int send_us : {100, 900, 200}) {
    meter.begin_stage(at(0));
    meter.end_stage(FrameStage::send, at(send_us));
    meter.close_frame();
  }
  StageSeconds simulated{};
  simulated[static_cast<std::size_t>(FrameStage::simulate)] = 300e-6;
  for (const std::uint32_t frame : {899, 900, 901}) meter.end_frame(frame, simulated, 40);
  meter.round_trip(2, 0.03);
  meter.round_trip(5, 0.01);
  JsonObject json;
  add_figures(json, meter.figures());
  CHECK_THAT(json.text(), Contains(R"({"ms":1.2,"frame":900,"stage":"send","contacts":40})"));
  CHECK_THAT(json.text(), Contains(R"({"mean":20,"worst":30,"worst_seat":2})"));
  CHECK_THAT(metrics.scrape({}), Contains("pitwall_frame_stage_seconds_count{stage=\"send\"} 3\n"));
}

TEST_CASE("One seat that lies never makes a desynced match and a second seat makes one") {
  Metrics metrics;
  MatchMeter meter(metrics);
  for (int i = 0; i < 100; ++i) meter.desync(3);
  CHECK(metrics.total(Metrics::Count::desync) == 100);
  CHECK(metrics.total(Metrics::Count::desynced_match) == 0);
  for (const int seat : {4, 4, 5}) meter.desync(static_cast<std::uint8_t>(seat));
  CHECK(metrics.total(Metrics::Count::desynced_match) == 1);
}

TEST_CASE("A client's words cannot start a new line in the log") {
  CHECK(printable("a\nb\x1b[2J") == "a\\x0ab\\x1b[2J");
  CHECK(printable("\u009b\u2028") == R"(\xc2\x9b\xe2\x80\xa8)");
  CHECK(printable("\xc0\x8a \xed\xa0\x80 \xff \xe2\x80") ==
        R"(\xc0\x8a \xed\xa0\x80 \xff \xe2\x80)");
  CHECK(printable("Zo\u00eb \u8eca \U0001f3c1") == "Zo\u00eb \u8eca \U0001f3c1");
}

}  // namespace
}  // namespace pitwall
