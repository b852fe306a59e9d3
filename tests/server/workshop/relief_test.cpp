#include "server/workshop/relief.hpp"

#include <cmath>
#include <sstream>

#include "server/workshop/track_svg.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

/// It crosses itself at the origin, a quarter and three quarters of the way round: first at a
/// height of `rise`, then at 0.
TrackSpec figure_of_eight(double rise) {
  TrackSpec track{.name = "eight"};
  for (int i = 0; i < 48; ++i) {
    const double angle = 2 * pi * i / 48;
    track.route.push_back(
        {.position = {6 * cosine(angle), rise * (1 + sine(angle)) / 2, 3 * sine(2 * angle)},
         .width = 0.4,
         .wall_height = 0.05});
  }
  return track;
}

TEST_CASE("The road that passes over another is a bridge, whichever comes first") {
  const double rise = GENERATE(0.3, -0.3);
  const Route route = loaded(Route::build(figure_of_eight(rise)));
  const std::vector<cli::Bridge> bridges = cli::find_bridges(route);
  REQUIRE(bridges.size() == 1);
  CHECK(bridges[0].clearance == Approx(0.3).margin(0.003));
  const double crossing = route.length() * (rise > 0 ? 0.25 : 0.75);
  CHECK(crossing - bridges[0].from == Approx(0.4).margin(0.15));
  CHECK(bridges[0].to - crossing == Approx(0.4).margin(0.15));
}

TEST_CASE("A drawing shows heights, and a bridge over the walls beneath it") {
  const std::string svg = cli::track_svg(figure_of_eight(0.3), {});
  CHECK_THAT(svg,
             Contains(">0.300 m<") && Contains(">0.000 m<") && Contains("mm above the road below"));
  CHECK(svg.find(R"(class="bridge")") > svg.rfind(R"(class="wall")"));
  CHECK_THAT(cli::track_svg(figure_of_eight(0), {}),
             !Contains(R"(class="bridge")") && !Contains(R"(class="height")"));
}

TEST_CASE("A drawing's labels lie neither on a lane nor on each other") {
  const TrackSpec track = loaded(load_track(GENERATE("circuit", "skyway")));
  const Route route = loaded(Route::build(track));
  const std::string svg = cli::track_svg(track, {});
  constexpr std::string_view opening = R"(transform="translate()";
  std::vector<Vec3> labels;
  for (auto at = svg.find(opening); at != std::string::npos; at = svg.find(opening, at + 1)) {
    Vec3& label = labels.emplace_back();
    std::istringstream(svg.substr(at + opening.size(), 30)) >> label.x >> label.z;
  }
  CHECK(labels.size() > 10);
  CHECK(labels.size() < 35);
  CHECK_THAT(svg, Contains(">5 m<"));
  for (const Vec3& label : labels) {
    CHECK(std::ranges::none_of(route.sections(), [&](const Section& section) {
      return std::hypot(section.centre.x - label.x, section.centre.z - label.z) < section.width / 2;
    }));
    CHECK(std::ranges::count_if(labels, [&](Vec3 other) { return length(other - label) < 0.04; }) ==
          1);
  }
}

TEST_CASE("A drawing grows to hold a long name beside the road") {
  TrackSpec track = figure_of_eight(0);
  const auto left_edge = [&] {
    const std::string svg = cli::track_svg(track, {});
    return std::stod(svg.substr(svg.find("viewBox=") + 9));
  };
  const double plain = left_edge();
  const Vec3 leftmost = std::ranges::min(track.route, {}, [](const RoutePoint& at) {
                          return at.position.x;
                        }).position;
  track.zones.push_back({std::string(60, 'z'), ZoneBox{{leftmost, {}}, {0.1, 0.1, 0.1}}});
  CHECK(left_edge() < plain);
}

TEST_CASE("A long slope is cut into every band of height, at even steps") {
  const std::vector<Section> slope{{.centre = {0, 0, 0}},
                                   {.centre = {0, 1.2, -12}, .distance = 12}};
  const std::vector<cli::HeightBand> bands = cli::cut_by_height(slope, 0, 1.2);
  REQUIRE(bands.size() == cli::HeightBand::count);
  for (std::size_t i = 0; i < bands.size(); ++i) {
    CHECK(bands[i].band == i);
    CHECK(bands[i].sections.back().distance == Approx(i + 1));
  }
}

}  // namespace
}  // namespace pitwall::testing
