// Holds the finds of `./dev figures worst-case` to the bounds that docs/racing.md states.
#include <catch2/catch.hpp>

#include "tests/worst_case/cost.hpp"

namespace pitwall::worst_case {
namespace {

std::string find_path(const std::string& file) {
  return PITWALL_SOURCE_DIR "/tests/worst_case/finds/" + file;
}

std::uint64_t most_work(const std::string& name) {
  const SceneSpec scene = or_throw(load_scene(find_path(name + ".scene.json")));
  REQUIRE(scene.world.cars.size() == 8);
  const MaybeError refusal = check_legal(scene);
  if (refusal) FAIL(refusal->message());
  return costliest(frame_costs(scene)).work();
}

TEST_CASE("The costliest cars and bodies and mechanisms stay within the bound") {
  const std::string name = GENERATE("faceted", "wedged", "heap", "machines", "crushed");
  CAPTURE(name);
  CHECK(most_work(name) <= 64'000);
}

TEST_CASE("The costliest mesh stays within its bound") { CHECK(most_work("slivers") <= 160'000); }

TEST_CASE("No car falls through the road for want of work") {
  const std::string name = GENERATE("faceted", "wedged", "heap", "machines", "slivers");
  const SceneSpec scene = or_throw(load_scene(find_path(name + ".scene.json")));
  Lab lab = or_throw(Lab::create(scene));
  while (lab.frame() < scene.frames) lab.step();
  for (std::size_t car = 0; car < scene.world.cars.size(); ++car) {
    CAPTURE(name, car);
    CHECK(lab.world().car(car).pose.position.y > -0.02);
  }
}

TEST_CASE("Light jointed bodies that are crushed between cars fling nothing") {
  const SceneSpec scene = or_throw(load_scene(find_path("crushed.scene.json")));
  for (Lab lab = or_throw(Lab::create(scene)); lab.frame() < scene.frames;) {
    lab.step();
    // The cars come at 4 m/s, and bounce a light body off at up to three times that.
    for (const BodyState& body : lab.world().bodies()) REQUIRE(length(body.velocity) < 12);
  }
}

TEST_CASE("No part of a car that is rammed into a wedge is pressed into the road") {
  const std::string name = GENERATE("speed", "kit");
  const CarSpec car = or_throw(load_car(name));
  SceneSpec scene = or_throw(load_scene(find_path("wedged.scene.json")));
  for (CarPlacement& placement : scene.world.cars) {
    placement.car = car;
    placement.pose.position.y = 0.001 - or_throw(measure_car(car)).lower.y;
  }
  double lowest = 1;
  for (Lab lab = or_throw(Lab::create(scene)); lab.frame() < scene.frames;) {
    lab.step();
    for (const BodyState& body : lab.world().bodies()) {
      const bool is_dart = body.name.find("/dart") != std::string_view::npos;
      if (!is_dart) lowest = std::min(lowest, body.centre_of_mass.y);
    }
  }
  CAPTURE(name);
  CHECK(lowest > -0.001);
}

TEST_CASE("One costly car among seven built-in ones makes at most four times the work") {
  const std::string name = GENERATE("guest", "faceted", "wedged");
  CAPTURE(name);
  CHECK(guest_factor(or_throw(load_car(find_path(name + ".car.json")))) <= 4);
}

}  // namespace
}  // namespace pitwall::worst_case
