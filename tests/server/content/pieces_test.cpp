#include <fmt/core.h>

#include "pitwall/protocol/content.hpp"
#include "server/content/pieces/overlaps.hpp"
#include "sim/race/route.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

Result<TrackSpec> course_of(const std::string& keys, Warnings* warnings = nullptr) {
  return load_track(Scratch().write("c.track.json", "{" + keys + "}"), {}, warnings);
}

Result<TrackSpec> open_course_of(const std::string& pieces, int lanes = 3) {
  return course_of(fmt::format(R"("closed": false, "lanes": {}, "pieces": [{}])", lanes, pieces));
}

Route lane_of(const TrackSpec& track, std::size_t lane) {
  return loaded(Route::build(track)).lane(track.lanes.at(lane));
}

const std::string half_turn = R"({"type": "corner", "turn": "left", "count": 4})";

TEST_CASE("Each lane of an oval has the length of its real radius") {
  const std::string side = R"({"type": "straight", "count": 2}, )" + half_turn;
  const TrackSpec oval = loaded(course_of(R"("pieces": [)" + side + "," + side + "]"));
  REQUIRE(oval.lanes.size() == 3);
  for (const auto& [lane, radius] : {std::pair(0, 0.42), std::pair(1, 0.54), std::pair(2, 0.66)}) {
    const Route route = lane_of(oval, lane);
    CHECK(route.length() == Approx(4 * 0.54 + 2 * pi * radius).margin(0.0005));
    for (const Section& section : route.sections()) {
      const Vec3 axis{-0.54, 0, std::clamp(section.centre.z, -1.08, 0.0)};
      REQUIRE(length(section.centre - axis) == Approx(radius).margin(0.00002));
      REQUIRE(section.width == 0.115);
    }
  }
}

TEST_CASE("A lap of the circuit takes a car through every lane and back to its own") {
  Warnings warnings;
  const TrackSpec circuit = loaded(load_track("circuit", {}, &warnings));
  CHECK(warnings.empty());
  CHECK(track_warnings(circuit).empty());
  CHECK(circuit.lane_routes.empty());
  for (std::size_t lane = 0; lane < 3; ++lane) {
    const Route route = lane_of(circuit, lane);
    // The changer's bends and its bridge add a few centimetres.
    CHECK(route.length() == Approx(3 * (2 * 1.62 + 2 * pi * 0.54) + 0.09).margin(0.03));
    CHECK(route.at(0).centre.x == Approx(0.12 * (static_cast<double>(lane) - 1)).margin(1e-9));
    CHECK(route.at(route.length()).centre.x == Approx(route.at(0).centre.x).margin(1e-9));
  }
}

TEST_CASE("Changers whose number shares a factor with the lanes leave separate routes") {
  const std::string side = R"("changer", )" + half_turn;
  const TrackSpec track = loaded(course_of(R"("lanes": 4, "pieces": [)" + side + "," + side + "]"));
  REQUIRE(track.lane_routes.size() == 1);
  for (std::uint32_t lane = 0; lane < 4; ++lane) CHECK(track.lanes[lane].route == lane % 2);

  const TrackSpec unbaked = loaded(unbake_track(bake_track(track).bytes()));
  CHECK(unbaked.lanes == track.lanes);
  CHECK(lane_of(unbaked, 3).length() == lane_of(track, 3).length());
}

TEST_CASE("In every piece for any number of lanes each lane ends in a lane and clears the others") {
  const auto kind = static_cast<Piece::Kind>(GENERATE(range(0, int{piece_kind_names.size()})));
  const LaneLayout lanes{GENERATE(2U, 3U, 4U, 5U)};
  Piece piece = standard_piece(kind, lanes);
  piece.angle *= GENERATE(1, -1);
  CAPTURE(piece_kind_names[static_cast<std::size_t>(kind)], lanes.count, piece.angle);
  REQUIRE_FALSE(check_piece(piece, lanes));

  const PieceShape shape = shape_piece(piece, lanes, 0.02);
  double lowest_bridge = 1;
  for (std::uint32_t lane = 0; lane < lanes.count; ++lane) {
    const std::vector<LanePoint>& points = shape.lanes[lane];
    const std::uint32_t next = shape.changes_lanes ? (lane + 1) % lanes.count : lane;
    CHECK(length(points.front().position - Vec3{lanes.offset(lane), 0, 0}) < 1e-9);
    CHECK(length(points.back().position - shape.end * Vec3{lanes.offset(next), 0, 0}) < 1e-9);
    CHECK(length(points.back().forward - rotate(shape.end.rotation, {0, 0, -1})) < 1e-9);
    for (std::uint32_t other = 0; other < lane; ++other) {
      for (const LanePoint& below : shape.lanes[other]) {
        for (const LanePoint& above : points) {
          const Vec3 apart = above.position - below.position;
          const double height = dot(apart, below.up);
          if (length(apart - below.up * height) > 0.9 * lanes.width) continue;
          lowest_bridge = std::min(lowest_bridge, std::abs(height));
        }
      }
    }
  }
  CHECK(lowest_bridge >= PieceOverlap::headroom);
}

TEST_CASE("Slopes and banks and waves and loops have the sizes that they are given") {
  const auto end_of = [](const std::string& pieces) {
    return loaded(Route::build(loaded(open_course_of(pieces, 1)))).sections().back();
  };
  CHECK(length(end_of(R"("slope")").centre - Vec3{0, 0.11, -0.54}) < 1e-9);
  CHECK(length(end_of(R"({"type": "slope", "rise": -0.2, "length": 1})").centre -
               Vec3{0, -0.2, -1}) < 1e-9);
  CHECK(end_of(R"("bank")").forward.y == Approx(std::sin(radians(20))));
  CHECK(length(end_of(R"("loop")").centre - Vec3{0.18, 0, -0.54}) < 1e-9);
  CHECK(end_of(R"("bank", )" + half_turn + R"(, "bank")").up.y == Approx(1));

  const Route wave = lane_of(loaded(open_course_of(R"("wave")")), 1);
  CHECK(wave.at(wave.length() / 2).centre.x == Approx(-0.05).margin(1e-4));
  const Route loop = lane_of(loaded(open_course_of(R"("loop")")), 1);
  CHECK(loop.at(loop.length() / 2).centre.y == Approx(0.8).margin(1e-4));
  CHECK(loop.at(loop.length() / 2).up.y == Approx(-1).margin(1e-3));

  const TrackSpec jump = loaded(open_course_of(R"({"type": "jump", "lane": 3, "gap": true})"));
  CHECK(std::ranges::count(lane_of(jump, 2).sections(), true, &Section::gap) > 0);
  CHECK(lane_of(jump, 1).length() == Approx(0.54));
}

TEST_CASE("A list of pieces that does not close is refused with the gap") {
  const auto refusal = [](const std::string& pieces) {
    return load_error(course_of(R"("pieces": [)" + pieces + "]"));
  };
  CHECK_THAT(refusal(R"("straight", "straight", )" + half_turn + R"(, "straight", )" + half_turn),
             Catch::Contains("pieces: do not close: there is a gap of 540 mm") &&
                 Catch::Contains("ends 540 mm too far;"));
  CHECK_THAT(refusal(R"("slope", )" + half_turn + R"(, "straight", )" + half_turn),
             Catch::Contains("ends 110 mm too high;"));
  CHECK_THAT(refusal(R"({"type": "corner", "turn": "right", "count": 7})"),
             Catch::Contains("382 mm short, 158 mm to the right, 45.0 deg turned to the left"));
  CHECK(refusal(R"({"type": "straight", "length": 0.544}, )" + half_turn + R"(, "straight", )" +
                half_turn) == "accepted");
}

TEST_CASE("A faulty piece is refused by its place and its key") {
  const auto [pieces, cause] = GENERATE(table<std::string, std::string>({
      {R"("straight", "slop")", R"(pieces[1]: unknown)"},
      {R"("corner")", "pieces[0]: must say which way it turns"},
      {R"({"type": "straight", "length": 540})", "pieces[0].length: must be from 0.01 to 50 m"},
      {R"({"type": "straight", "radius": 1})", R"(pieces[0]: unknown key "radius")"},
      {R"({"type": "corner", "turn": "left", "radius": 0.2})", "bends lane 1 to a radius of 80 mm"},
      {R"({"type": "slope", "rise": 0.5})", "pieces[0]: is too steep"},
      {R"({"type": "loop", "shift": 0.1})", "pieces[0].shift: must be at least"},
      {R"({"type": "straight", "count": 1000}, "wave")", "pieces: has more than 1000"},
      {R"({"type": "loop", "count": 1000})", "pieces: are too many"},
      {"", "pieces: is empty"},
  }));
  CHECK_THAT(load_error(open_course_of(pieces)), Catch::Contains(cause));
}

TEST_CASE("Lanes that cannot be are refused") {
  CHECK_THAT(load_error(open_course_of(R"("changer")", 1)), Catch::Contains("needs 2 or more"));
  CHECK_THAT(load_error(open_course_of(R"("straight")", 6)), Catch::Contains("lanes: must be"));
  CHECK_THAT(load_error(course_of(R"("pieces": ["wave"], "grid": [])")),
             Catch::Contains("grid: cannot be given"));

  TrackSpec track = loaded(load_track("circuit"));
  track.lanes[1].point = 99'999;
  CHECK_THAT(load_error(measure_track(track)), Catch::StartsWith("lanes[1].point"));
  track.lanes[1] = {.route = 1};
  CHECK_THAT(load_error(measure_track(track)), Catch::StartsWith("lanes[1].route"));
}

TEST_CASE("Pieces that cross on one level draw one warning and none once a slope lifts one") {
  const auto warnings_of = [](const std::string& middle) {
    Warnings warnings;
    loaded(course_of(R"("closed": false, "pieces": [{"type": "straight", "count": 3}, )" + middle +
                         R"(, {"type": "corner", "turn": "left", "count": 6},
                              {"type": "straight", "count": 3}])",
                     &warnings));
    return warnings;
  };
  const Warnings level = warnings_of(R"("straight")");
  REQUIRE(level.size() == 1);
  CHECK_THAT(level[0].message(), Catch::Contains("pieces[3]: runs into pieces[0]"));
  CHECK(warnings_of(R"("slope", "straight")").empty());
}

}  // namespace
}  // namespace pitwall::testing
