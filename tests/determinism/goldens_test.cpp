#include <set>

#include "server/conformance/check.hpp"
#include "tests/determinism/brawl.hpp"
#include "tests/fuzz/readers.hpp"

namespace pitwall::samples {
namespace {

TEST_CASE("A golden that differs from its record is refused with the first line that differs") {
  const Golden golden = golden_named("obstacles-policy-1");
  std::vector<std::string> lines = must(play_golden(golden, Simd::scalar));
  const auto verdict = [&] {
    const std::vector<std::string_view> recorded(lines.begin(), lines.end());
    return check_golden(golden, recorded, Simd::best).value_or(Error{"", "matches"}).message();
  };
  CHECK(verdict() == "matches");
  lines.pop_back();
  CHECK_THAT(verdict(), Catch::Contains("gives \"snapshot ") && Catch::EndsWith("has nothing"));
  lines[2].back() = 'x';
  CHECK_THAT(verdict(), Catch::StartsWith("obstacles-policy-1: this host gives \"frame-60 "));
  lines.clear();
  CHECK_THAT(verdict(), Catch::Contains("not those that were recorded"));
}

TEST_CASE("A baked golden plays as the golden does") {
  for (const Golden& golden : must(load_goldens(GoldenSet::quick))) {
    const Golden unbaked = must(unbake_golden(bake_golden(golden)));
    CHECK(must(play_golden(unbaked, Simd::best)) == must(play_golden(golden, Simd::best)));
  }
}

TEST_CASE("The quick goldens have darts in flight, blows of each weapon and a part that breaks") {
  const SceneSpec scene = golden_scene("weapons");
  Lab lab = must(Lab::create(scene));
  std::set<std::string> dealers;
  bool darts = false;
  while (lab.frame() < scene.frames) {
    lab.step();
    darts = darts || has_dart_in_flight(lab.world());
    for (const Blow& blow : lab.world().blows()) {
      for (const ContactSide& side : {blow.a, blow.b}) {
        if (side.car < 0 || blow.a.car < 0 || blow.b.car < 0) continue;
        const CarSpec& car = lab.world().car_spec(side.car);
        if (car.parts[side.part].type == PartType::weapon) dealers.insert(car.name);
      }
    }
  }
  int broken = 0;
  for (std::size_t car = 0; car < scene.world.cars.size(); ++car) {
    for (std::size_t part = 0; part < scene.world.cars[car].car.parts.size(); ++part) {
      broken += lab.world().is_broken(car, part) ? 1 : 0;
    }
  }
  CHECK(darts);
  CHECK(dealers == std::set<std::string>{"control", "heavy", "speed"});
  CHECK(broken > 0);
}

TEST_CASE("Each fuzzed reader accepts its seeds, and refuses half of one") {
  for (const fuzz::Reader& reader : fuzz::all_readers()) {
    CAPTURE(reader.name);
    const std::vector<Bytes> seeds = reader.seeds();
    REQUIRE_FALSE(seeds.empty());
    for (const Bytes& seed : seeds)
      CHECK((seed.size() <= fuzz::max_input_bytes && reader.read(seed)));
    CHECK_FALSE(reader.read(ByteView(seeds[0]).first(seeds[0].size() / 2)));
  }
}

}  // namespace
}  // namespace pitwall::samples
