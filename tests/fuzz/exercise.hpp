#pragma once

#include <string>

#include "pitwall/sim/lab.hpp"

// What the fuzzers do with an input that a reader has accepted.
namespace pitwall::fuzz {

/// Aborts unless `holds`, so that the fuzzer keeps the input.
void promise(bool holds, const std::string& what);

template <class T>
T sound(Result<T> result) {
  promise(static_cast<bool>(result), result.error().message());
  return *std::move(result);
}

/// The built-in cars on a short straight.
const RaceSetup& small_race();

/// Each builds a world and steps it, and gives whether the world could be built.
bool exercise(SceneSpec scene);
bool exercise(const CarSpec& car);
bool exercise(const TrackSpec& track);
bool exercise(Rules rules);

}  // namespace pitwall::fuzz
