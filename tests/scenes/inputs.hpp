#pragma once

#include <string>

#include <catch2/catch.hpp>

#include "server/content/content.hpp"

namespace pitwall::test {

template <class T>
T required(Result<T> result) {
  if (!result) FAIL(result.error().message());
  return *std::move(result);
}

inline std::string input_path(const std::string& file) {
  return PITWALL_SOURCE_DIR "/tests/scenes/inputs/" + file;
}

inline SceneSpec input_scene(const std::string& name) {
  return required(load_scene(input_path(name + ".scene.json")));
}

/// A car of the hobby's real size and mass.
inline CarSpec real_car() { return required(load_car(input_path("real.car.json"))); }

/// Three lanes of 115 mm that join into one lap, with bends of the hobby's real radius.
inline TrackSpec real_course() { return required(load_track(input_path("real-3lane.track.json"))); }

}  // namespace pitwall::test
