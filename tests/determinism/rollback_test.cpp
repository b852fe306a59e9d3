#include "pitwall/protocol/snapshot_codec.hpp"
#include "sim/math/hash.hpp"
#include "tests/determinism/brawl.hpp"

namespace pitwall::samples {
namespace {

struct UnbrokenRun {
  std::vector<Snapshot> snapshots;  ///< By frame.
  std::vector<Standing> standings;
  std::vector<std::uint32_t> eventful_frames;  ///< Those on which something was ruled.
  bool had_darts = false;
  bool had_breaks = false;
};

UnbrokenRun run_unbroken(const RaceSetup& setup) {
  UnbrokenRun run;
  Race race = must(Race::create(setup));
  for (run.snapshots.push_back(race.snapshot()); !race.over();
       run.snapshots.push_back(race.snapshot())) {
    race.step(brawl_inputs(race, setup.seed));
    if (!race.events().empty()) run.eventful_frames.push_back(race.frame() - 1);
    run.had_darts = run.had_darts || has_dart_in_flight(race.world());
    run.had_breaks = run.had_breaks || std::ranges::count(race.events(), RaceEvent::Kind::broke,
                                                          &RaceEvent::kind) > 0;
  }
  run.standings = race.standings();
  return run;
}

TEST_CASE("A race restored at any frame, in any order, gives the bits of an unbroken run") {
  const std::uint64_t seed = GENERATE(1, 2);
  const RaceSetup setup = brawl_setup(seed);
  const UnbrokenRun unbroken = run_unbroken(setup);
  REQUIRE(unbroken.had_darts);
  REQUIRE(unbroken.had_breaks);

  const auto last = static_cast<std::uint32_t>(unbroken.snapshots.size() - 1);
  const auto follow = [&](Race& race, std::uint32_t from, std::uint32_t frames) {
    CAPTURE(seed, from);
    REQUIRE_FALSE(race.restore(must(decode_snapshot(encode_snapshot(unbroken.snapshots[from])))));
    while (race.frame() < std::min(from + frames, last)) {
      race.step(brawl_inputs(race, seed));
      if (race.hash() != hash_bytes(unbroken.snapshots[race.frame()].state)) {
        FAIL("it parts at frame " << race.frame());
      }
    }
  };

  // From every frame, into a race that was last somewhere else.
  std::vector<std::uint32_t> frames(last);
  std::iota(frames.begin(), frames.end(), 0);
  std::mt19937_64 random(seed);
  std::ranges::shuffle(frames, random);
  Race used = must(Race::create(setup));
  for (const std::uint32_t frame : frames) follow(used, frame, 1);

  // From the thick of it into a new race, and once to the end.
  for (const std::uint32_t length : {20U, 20U, 20U, 20U, 20U, last}) {
    Race fresh = must(Race::create(setup));
    follow(fresh, unbroken.eventful_frames[random() % unbroken.eventful_frames.size()], length);
    if (length == last) CHECK(fresh.standings() == unbroken.standings);
  }
}

TEST_CASE("The snapshot of 8 cars in a brawl is at most 32 KB, with its legend") {
  Race race = must(Race::create(brawl_setup(3)));
  std::size_t largest = 0;
  while (race.round() == 0 && !race.over()) {
    race.step(brawl_inputs(race, 3));
    if (race.frame() % 5 != 0) continue;
    largest = std::max(largest, encode_snapshot(race.labelled_snapshot()).size());
  }
  CHECK(largest <= 32'000);
}

TEST_CASE("A legend names every field of the state, and survives the file") {
  Race race = must(Race::create(brawl_setup(1)));
  while (!has_dart_in_flight(race.world()) && !race.over()) race.step(brawl_inputs(race, 1));
  const Snapshot snapshot = must(decode_snapshot(encode_snapshot(race.labelled_snapshot())));
  CHECK(snapshot.state == race.snapshot().state);
  REQUIRE_FALSE(snapshot.legend.fields.empty());
  CHECK(std::ranges::count(snapshot.legend.fields, "", &StateLegend::Field::name) == 0);
  for (const BodyState& body : race.world().bodies()) {
    if (body.name.find("dart") == std::string_view::npos && !body.name.ends_with("/chassis"))
      continue;
    CHECK(std::ranges::any_of(snapshot.legend.owners, [&](const StateLegend::Owner& owner) {
      return owner.is_body && owner.name == body.name;
    }));
  }
}

}  // namespace
}  // namespace pitwall::samples
