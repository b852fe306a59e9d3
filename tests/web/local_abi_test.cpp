#include <catch2/catch.hpp>
#include <memory>

#include "client/local_race.hpp"
#include "pitwall/c/local.h"
#include "pitwall/client/verifier.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using LocalHandle = std::unique_ptr<PitwallLocal, decltype(&pitwall_local_free)>;

LocalHandle start_local(const RaceSetup& setup, PitwallDriver driver) {
  LocalHandle local(pitwall_local_new(), pitwall_local_free);
  const Content track = bake_track(setup.track);
  pitwall_local_set(local.get(), PITWALL_LOCAL_TRACK, track.bytes().data(), track.ref().size);
  for (const CarSpec& spec : setup.cars) {
    const Content car = bake_car(spec);
    pitwall_local_add_car(local.get(), car.bytes().data(), car.ref().size, driver);
  }
  const PitwallLocalSetup options{setup.seed, setup.laps, setup.rounds};
  REQUIRE(pitwall_local_start(local.get(), &options, sizeof options) == 1);
  return local;
}

PitwallRaceState local_state(const LocalHandle& local) {
  PitwallRaceState state{};
  pitwall_race_state(pitwall_local_race(local.get()), &state, sizeof state);
  return state;
}

Bytes local_file(auto give, const LocalHandle& local) {
  Bytes bytes(give(local.get(), nullptr, 0));
  give(local.get(), bytes.data(), static_cast<std::uint32_t>(bytes.size()));
  return bytes;
}

TEST_CASE("a local race's default rules are the built-in battle") {
  CHECK(bake_rules(default_local_rules()).ref() ==
        bake_rules(samples::must(load_rules("battle"))).ref());
}

TEST_CASE("a local race with bots goes on the same from a save of any frame") {
  const RaceSetup setup = samples::sprint_setup(2);
  const LocalHandle straight = start_local(setup, PITWALL_DRIVER_BOT);
  std::array relay{start_local(setup, PITWALL_DRIVER_BOT), start_local(setup, PITWALL_DRIVER_BOT)};
  std::uint32_t inputs = 0;
  while (local_state(straight).over == 0) {
    pitwall_local_step(straight.get(), nullptr, 0, 0);
    inputs += pitwall_local_inputs(straight.get(), nullptr, 0, 0);
    pitwall_local_step(relay[0].get(), nullptr, 0, 0);
    const Bytes saved = local_file(pitwall_local_save, relay[0]);
    REQUIRE(pitwall_local_restore(relay[1].get(), saved.data(), saved.size()) == 1);
    std::swap(relay[0], relay[1]);
  }
  CHECK(inputs > 0);
  const Bytes replay = local_file(pitwall_local_replay, relay[0]);
  CHECK(replay == local_file(pitwall_local_replay, straight));
  const Verification verification = verify_replay(replay, {});
  CHECK(verification.verdict == Verdict::holds);
  CHECK(verification.hash == local_state(straight).hash);
  CHECK_FALSE(claims_a_match(verification.setup));
}

TEST_CASE("a local race that is recorded before its end holds, as aborted") {
  const LocalHandle local = start_local(samples::sprint_setup(1), PITWALL_DRIVER_PLAYER);
  for (std::uint32_t frame = 0; frame < 2; ++frame) {
    const Verification verification = verify_replay(local_file(pitwall_local_replay, local), {});
    CHECK(verification.verdict == Verdict::holds);
    CHECK(verification.frames == frame);
    CHECK(verification.abort_reason);
    pitwall_local_step(local.get(), nullptr, 0, 0);
  }
}

TEST_CASE("a local race refuses calls out of order and values out of range") {
  CHECK(pitwall_local_step(nullptr, nullptr, 0, 0) == 0);
  const LocalHandle empty(pitwall_local_new(), pitwall_local_free);
  CHECK(pitwall_local_save(empty.get(), nullptr, 0) == 0);
  CHECK(pitwall_local_problem(empty.get()) == std::string("the race has not started"));
  CHECK(pitwall_local_start(empty.get(), nullptr, 0) == 0);
  CHECK_THAT(pitwall_local_problem(empty.get()), Catch::StartsWith("track"));
  CHECK(pitwall_local_race(empty.get()) == nullptr);

  const LocalHandle local = start_local(samples::sprint_setup(1), PITWALL_DRIVER_PLAYER);
  CHECK(pitwall_local_set(local.get(), PITWALL_LOCAL_GRID, nullptr, 0) == 0);
  for (const std::int32_t wild : {-1, 256, INT32_MAX}) {
    CHECK(pitwall_local_set(empty.get(), wild, nullptr, 0) == 0);
    CHECK(pitwall_local_add_car(empty.get(), nullptr, 0, wild) == 0);
    for (const PitwallInput& input :
         {PitwallInput{.seat = wild}, PitwallInput{.action = wild}, PitwallInput{.skill = wild}}) {
      CHECK(pitwall_local_step(local.get(), &input, sizeof input, 1) == 0);
    }
  }
  CHECK(local_state(local).frame == 0);
}

}  // namespace
}  // namespace pitwall
