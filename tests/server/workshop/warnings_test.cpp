#include "pitwall/protocol/content.hpp"
#include "server/workshop/paint.hpp"
#include "server/workshop/test_drive.hpp"
#include "tests/server/cli/run.hpp"
#include "tests/server/content/loading.hpp"

namespace pitwall::testing {
namespace {

using Catch::Contains;

std::string design_path(const std::string& name) {
  return PITWALL_SOURCE_DIR "/tests/scenes/inputs/" + name;
}

TEST_CASE("Rollers with upthrust draw one warning, and those with downthrust none") {
  const CarSpec sound = loaded(load_car(design_path("real.car.json")));
  CHECK(car_warnings(sound).empty());
  CarSpec car = loaded(load_car(design_path("upthrust.car.json")));
  // A roller is the same roller upside down.
  const Quat turn = GENERATE(Quat{}, Quat{0, 0, 1, 0});
  for (PartSpec& part : car.parts) {
    if (part.type == PartType::roller)
      part.chassis_mount->rotation = part.chassis_mount->rotation * turn;
  }
  const Warnings warnings = car_warnings(car);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].message(), Contains("parts[roller-fl]: has 5 deg of upthrust") &&
                                        Contains("(in 2 places, up to parts[roller-fr])"));
}

TEST_CASE("Rollers and tires on the wrong axis draw a warning") {
  CarSpec car = loaded(load_car(design_path("real.car.json")));
  const auto warnings_with = [&](PartType type, Quat rotation) {
    for (PartSpec& part : car.parts) {
      if (part.type == type) part.chassis_mount->rotation = normalized(rotation);
    }
    std::string all;
    for (const Error& warning : car_warnings(car)) all += warning.message() + '\n';
    return all;
  };
  for (const Quat rotation : {Quat{}, Quat{0, 1, 0, 1}, Quat{1, 0, 0, 1}}) {
    CHECK_THAT(warnings_with(PartType::roller, rotation),
               Contains("its axle is not upright") && Contains("in 6 places"));
  }
  CHECK_THAT(warnings_with(PartType::tire, {0, 1, 0, 0}), !Contains("across the car"));
  CHECK_THAT(warnings_with(PartType::tire, {0, 1, 0, 1}), Contains("does not lie across the car"));
}

TEST_CASE("A long tight bend draws one warning for each cause, with its extent") {
  TrackSpec track{.name = "hairpin", .closed = false};
  const auto add = [&](Vec3 position) {
    track.route.push_back({.position = position, .width = 1, .wall_height = 0.08});
  };
  for (const double z : {2.0, 1.0, 0.3, 0.1}) add({0.3, 0, z});
  for (int i = 0; i <= 24; ++i) add({0.3 * cosine(pi * i / 24), 0, -0.3 * sine(pi * i / 24)});
  const Warnings warnings = track_warnings(track);
  REQUIRE(!warnings.empty());
  CHECK_THAT(warnings[0].message(),
             Catch::Matches(R"(route\[[34]\] to route\[2[67]\]: .*inner edge folds)"));
  for (const Error& other : std::span(warnings).subspan(1))
    CHECK_THAT(other.cause, !Contains("folds"));
  CHECK(warnings.size() <= 2);
}

/// A straight of 6 m and 0.4 m wide, with these members.
TrackSpec straight_and(const std::string& members) {
  return loaded(load_track(Scratch().write(
      "t.track.json", R"({"closed": false, "route": [{"position": [0, 0, 0], "width": 0.4},
    {"position": [0, 0, -3]}, {"position": [0, 0, -6]}], )" +
                          members + "}")));
}

constexpr const char* painted_line = R"({"mesh": {"triangles": [[0, 1, 2], [2, 1, 3]], "vertices":
  [[-0.2, 0.001, -4], [0.2, 0.001, -4], [-0.2, 0.001, -4.05], [0.2, 0.001, -4.05]]}})";

std::string fixed_body(const std::string& key, const std::string& shapes) {
  return R"("bodies": [{"name": "b", "fixed": true, ")" + key + R"(": [)" + shapes + "]}]";
}

TEST_CASE("Paint 1 mm above the road draws a warning that says to make it a look") {
  const std::string slab = R"({"box": [0.4, 0.002, 7], "position": [0, -0.001, -3]}, )";
  const std::string members = GENERATE_COPY(
      fixed_body("shapes", painted_line),
      fixed_body("shapes", R"({"box": [0.05, 0.001, 0.3], "position": [0.1, 0.0005, -4]})"),
      R"("road": false, )" + fixed_body("shapes", slab + painted_line));
  const Warnings warnings = cli::paint_warnings(straight_and(members));
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0].message(),
             Contains("bodies[b] after route[1]: has an edge 1.0 mm above the road") &&
                 Contains(R"(to a "look")"));
}

TEST_CASE(
    "A thin road on a table, a ramp, a step and paint beside the road are not taken for paint") {
  const std::string members = GENERATE(
      R"("road": false, )" +
          fixed_body("shapes", R"({"box": [3, 0.1, 8], "position": [0, -0.052, -3]},
        {"box": [0.4, 0.002, 3], "position": [0, -0.001, -1.5]},
        {"box": [0.4, 0.002, 3], "position": [0, -0.001, -4.5]})"),
      fixed_body(
          "shapes",
          R"({"box": [0.2, 0.01, 0.4], "position": [0, -0.004, -4], "rotation": [0.05, 0, 0, 1]})"),
      fixed_body("shapes", R"({"box": [0.2, 0.02, 0.2], "position": [0, 0, -4]})"),
      fixed_body("shapes", R"({"box": [3, 0.1, 8], "position": [0, -0.05, -3]},
        {"box": [0.1, 0.002, 1], "position": [0.4, 0, -4]})"));
  CHECK(cli::paint_warnings(straight_and(members)).empty());
}

TEST_CASE("Paint that is a look is baked with the track, draws no warning and touches no car") {
  const TrackSpec painted =
      loaded(unbake_track(bake_track(straight_and(fixed_body("look", painted_line))).bytes()));
  CHECK(std::get<Mesh>(painted.bodies.at(0).look.at(0).geometry).triangles().size() == 2);
  CHECK(cli::paint_warnings(painted).empty());
  const CarSpec car = loaded(load_car(design_path("real.car.json")));
  const auto time_on = [&](const TrackSpec& track) {
    return loaded(cli::test_drive(track, car, 1)).time_s;
  };
  const double bare = time_on(straight_and(R"("bodies": [])")).value();
  CHECK(time_on(painted) == bare);
  CHECK(time_on(straight_and(fixed_body("shapes", painted_line))) != bare);
}

}  // namespace
}  // namespace pitwall::testing
