// Holds the finds of `./dev worst-case` to the bounds that docs/racing.md states.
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

TEST_CASE("The costliest cars in a plain dead end stay within their bound") {
  CHECK(most_work("faceted") <= 150'000);
  CHECK(most_work("wedged") <= 240'000);
}

TEST_CASE("The costliest heap of loose bodies stays within its bound") {
  CHECK(most_work("heap") <= 210'000);
}

TEST_CASE("The costliest mesh stays within its bound") { CHECK(most_work("slivers") <= 470'000); }

TEST_CASE("The costliest mechanism stays within its bound") {
  CHECK(most_work("machines") <= 1'000'000);
}

TEST_CASE("One costly car among seven built-in ones makes at most four times the work") {
  const std::string name = GENERATE("guest", "faceted", "wedged");
  CAPTURE(name);
  CHECK(guest_factor(or_throw(load_car(find_path(name + ".car.json")))) <= 4);
}

}  // namespace
}  // namespace pitwall::worst_case
