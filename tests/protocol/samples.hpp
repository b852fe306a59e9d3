#pragma once

#include <catch2/catch.hpp>
#include <filesystem>

#include "protocol/replay_recorder.hpp"
#include "server/content/content.hpp"
#include "tests/server/content/scratch.hpp"

// What the tests of the protocol, the client and the server share.
namespace pitwall::samples {

template <class T>
T must(Result<T> result) {
  if (!result) FAIL(result.error().message());
  return *std::move(result);
}

/// Holds `sprint`, a straight that takes a few seconds.
inline const std::filesystem::path content_folder = PITWALL_SOURCE_DIR "/tests/protocol/content";
inline constexpr std::uint32_t green_light = 180;

inline RaceSetup sprint_setup(std::size_t seats = 2) {
  return {.track = must(load_track("sprint", {content_folder})),
          .cars = std::vector(seats, must(load_car("control"))),
          .seed = 7};
}

/// A race in which seat 0 boosts once. It is aborted at `frames`, if it lasts that long.
inline std::vector<ReplayRecord> record_sprint(std::uint32_t boost_frame,
                                               std::uint32_t frames = UINT32_MAX) {
  const RaceSetup setup = sprint_setup();
  Race race = must(Race::create(setup));
  ReplayRecorder recorder(setup);
  while (!race.over() && race.frame() < frames) {
    const std::vector<Input> inputs(race.frame() == boost_frame ? 1 : 0);
    race.step(inputs);
    recorder.record_frame(race, inputs);
  }
  recorder.finish(race, "stopped");
  return recorder.take_records();
}

}  // namespace pitwall::samples
