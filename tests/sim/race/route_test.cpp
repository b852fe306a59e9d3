#include "sim/race/route.hpp"

#include <algorithm>
#include <map>

#include "sim/race/road.hpp"
#include "tests/sim/race/fixtures.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

std::vector<BodySpec> paved(const TrackSpec& track) {
  WorldSpec world;
  REQUIRE(refusal(add_track(track, must(Route::build(track)), world)) == "accepted");
  return world.bodies;
}

const Mesh& mesh_of(const BodySpec& body) { return std::get<Mesh>(body.shapes.at(0).geometry); }

double area_of(const Mesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles()) {
    const auto at = mesh.vertices();
    area += length(cross(at[b] - at[a], at[c] - at[a])) / 2;
  }
  return area;
}

TEST_CASE("A route passes through each of its points") {
  const TrackSpec track = track_through({{}, {1, 0.2, -3}, {5, 0, -4}, {6, 1, -12}}, false);
  const Route route = must(Route::build(track));
  for (const RoutePoint& point : track.route) {
    CHECK(std::ranges::any_of(route.sections(), [&](const Section& section) {
      return length(section.centre - point.position) < 1e-12;
    }));
  }
}

TEST_CASE("The spline is centripetal, so it leaves a point as the square roots of its steps say") {
  // Steps of 4 m along -Z and 1 m along +X have knots 2 and 1: (0,0,-2) * 1 + (1,0,0) * 2.
  const Route route = must(Route::build(track_through({{0, 0, 4}, {}, {1, 0, 0}}, false)));
  const Section& corner = *std::ranges::find(route.sections(), 1U, &Section::point);
  CHECK(corner.forward.x == Approx(std::sqrt(0.5)));
  CHECK(corner.forward.z == Approx(-std::sqrt(0.5)));
}

TEST_CASE("A ring is as long as its circle, and turns about half a degree a facet") {
  const Route route = must(Route::build(ring_track(5)));
  CHECK(route.length() == Approx(2 * pi * 5).epsilon(1e-3));
  const auto sections = route.sections();
  double most_deg = 0;
  for (std::size_t i = 1; i < sections.size(); ++i) {
    most_deg = std::max(most_deg, degrees(length(sections[i].forward - sections[i - 1].forward)));
  }
  CHECK(most_deg < 0.505);
  CHECK(sections.size() < 760);
}

TEST_CASE("A positive bank raises the right edge") {
  TrackSpec track = straight_track(4);
  for (RoutePoint& point : track.route) point.bank = radians(30);
  const Vec3 right_edge = must(Route::build(track)).at(2).across(1);
  CHECK(right_edge.y == Approx(0.2));
  CHECK(right_edge.x == Approx(0.4 * std::sqrt(0.75)));
}

TEST_CASE("A width never overshoots its neighbours") {
  TrackSpec track = track_through({{}, {0, 0, -3}, {0, 0, -4}, {0, 0, -9}}, false);
  track.route[2].width = track.route[3].width = 2;
  const Route route = must(Route::build(track));
  const auto [narrowest, widest] = std::ranges::minmax(route.sections(), {}, &Section::width);
  CHECK(narrowest.width == 0.8);
  CHECK(widest.width == 2);
}

TEST_CASE("A straight's road and walls have the area that was asked for") {
  const std::vector<BodySpec> bodies = paved(straight_track(10));
  REQUIRE(bodies.size() == 2);
  CHECK(bodies[0].name == "track:road");
  CHECK(area_of(mesh_of(bodies[0])) == Approx(10 * 0.8));
  CHECK(bodies[1].material == *find_material("pe"));
  CHECK(area_of(mesh_of(bodies[1])) == Approx(2 * 10 * 0.08));
}

TEST_CASE("A closed road that twists has no crack, even at the line") {
  TrackSpec track = ring_track(5, 8);
  track.route[1].bank = radians(20);
  track.route[4].position.y = 0.5;
  const std::vector<BodySpec> bodies = paved(track);
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> uses;
  for (const Mesh::Triangle& triangle : mesh_of(bodies[0]).triangles()) {
    for (std::size_t i = 0; i < 3; ++i) ++uses[std::minmax(triangle[i], triangle[(i + 1) % 3])];
  }
  const auto open_edges = std::ranges::count_if(uses, [](auto edge) { return edge.second != 2; });
  const std::size_t facets = must(Route::build(track)).sections().size() - 1;
  CHECK(static_cast<std::size_t>(open_edges) == 2 * facets);
}

TEST_CASE("A surface runs from its point to the next") {
  TrackSpec track = track_through({{}, {0, 0, -3}, {0, 0, -4}, {0, 0, -9}}, false);
  track.route[1].surface = *find_material("ice");
  const std::vector<BodySpec> bodies = paved(track);
  CHECK(bodies.at(1).name == "track:road-2");
  CHECK(bodies[1].material == *find_material("ice"));
  CHECK(area_of(mesh_of(bodies[1])) == Approx(1 * 0.8));
}

TEST_CASE("A track gets no walls of no height, and no road if it asks for none") {
  TrackSpec track = straight_track(4);
  for (RoutePoint& point : track.route) point.wall_height = 0;
  CHECK(paved(track).size() == 1);
  track.road = false;
  CHECK(paved(track).empty());
}

TEST_CASE("A route that no road can follow is refused at its point") {
  const auto why = [](const std::vector<Vec3>& positions, bool closed = false) {
    return refusal(measure_track(track_through(positions, closed)));
  };
  CHECK_THAT(why({{}}), Contains("route: needs at least"));
  CHECK_THAT(why({{}, {0, 0, -1}}, true), Contains("route: needs at least"));
  CHECK_THAT(why({{}, {0, 0, -1}, {0, 0, -1}}), Contains("route[2].position: is within"));
  CHECK_THAT(why({{}, {0, 0, -4}, {0, 0, -1}}), Contains("doubles back"));
  CHECK_THAT(why({{}, {0, 3, 0}}), Contains("route[0]") && Contains("vertically"));
  CHECK_THAT(why({{}, {0, 0, std::nan("")}}), Contains("route[1].position"));
}

TEST_CASE("A bend that is met steeply, folds or has no wall draws a warning") {
  const auto warnings_for = [](double radius, double wall_height) {
    std::vector<Vec3> positions{{radius, 0, 2}, {radius, 0, 1}};
    for (int i = 0; i <= 12; ++i) {
      positions.push_back({radius * cosine(pi * i / 12), 0, -radius * sine(pi * i / 12)});
    }
    TrackSpec track = track_through(positions, false);
    for (RoutePoint& point : track.route) point.wall_height = wall_height;
    std::string all;
    for (const Error& warning : track_warnings(track)) all += warning.message();
    return all;
  };
  CHECK(warnings_for(6, 0.08).empty());
  CHECK_THAT(warnings_for(2, 0.08), Contains("may spin above 30"));
  CHECK_THAT(warnings_for(0.3, 0.08), Contains("inner edge folds"));
  CHECK_THAT(warnings_for(6, 0), Contains("wall of this bend is missing"));
}

}  // namespace
}  // namespace pitwall::testing
