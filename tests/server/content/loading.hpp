#pragma once

#include "server/content/content.hpp"
#include "tests/server/content/scratch.hpp"

namespace pitwall::testing {

template <class T>
T loaded(Result<T> result) {
  if (!result) FAIL(result.error().message());
  return *std::move(result);
}

template <class T>
std::string load_error(const Result<T>& result) {
  return result ? "accepted" : result.error().message();
}

inline Result<SceneSpec> scene_of(const std::string& json, Warnings* warnings = nullptr) {
  return load_scene(Scratch().write("s.json", json), {}, warnings);
}

/// A scene of one body with these keys.
inline Result<SceneSpec> scene_with_body(const std::string& keys, Warnings* warnings = nullptr) {
  return scene_of(R"({"frames": 1, "bodies": [{"name": "b", )" + keys + "}]}", warnings);
}

inline std::string plain_car_with(const std::string& shell) {
  return edited(contents_of(example_path("plain.car.json")),
                R"("shapes": [{"box": [0.048, 0.026, 0.09]}])", shell);
}

}  // namespace pitwall::testing
