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

}  // namespace
}  // namespace pitwall::testing
