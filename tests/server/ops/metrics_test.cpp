#include "server/ops/metrics.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <locale>

#include "server/ops/log.hpp"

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

TEST_CASE("A client's words cannot start a new line in the log") {
  CHECK(printable("a\nb\x1b[2J") == "a\\x0ab\\x1b[2J");
}

}  // namespace
}  // namespace pitwall
