#include <cmath>

#include <catch2/catch.hpp>

#include "server/workshop/heading_sweep.hpp"
#include "server/workshop/percentile.hpp"

namespace pitwall::testing {
namespace {

TEST_CASE("The first harmonic ignores a constant yaw and the second harmonic") {
  cli::YawSeries series;
  for (int heading = 0; heading < 360; heading += 15) {
    series.yaw_deg.push_back(-3 + 0.5 * std::sin(radians(heading + 40)) +
                             2 * std::cos(radians(2 * heading)));
  }
  CHECK(series.first_harmonic_deg() == Approx(0.5));
  CHECK(series.mean_deg() == Approx(-3));
  CHECK(cli::YawSeries{{1, -4, 2}}.largest_deg() == 4);
}

TEST_CASE("A percentile is the sample at its nearest rank") {
  std::vector<double> samples;
  for (int i = 200; i > 0; --i) samples.push_back(i);
  CHECK(cli::percentile(samples, 50) == 100);
  CHECK(cli::percentile(samples, 99) == 198);
  CHECK(cli::percentile(samples, 100) == 200);
  CHECK(cli::percentile({7}, 50) == 7);
}

TEST_CASE("Numbers in JSON read back exactly, and names are escaped") {
  for (const double number : {0.1 + 0.2, 1e-300, -123456789.12345679, double{0.1F}}) {
    CHECK(std::stod(json_text(number)) == number);
  }
  CHECK(json_text(-0.0) == "-0.0");
  CHECK(JsonObject().add("a\"b", "c\n").text() == R"({"a\"b":"c\n"})");
}

}  // namespace
}  // namespace pitwall::testing
