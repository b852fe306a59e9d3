#pragma once

#include <string>

#include "pitwall/sim/lab.hpp"
#include "server/base/console.hpp"

namespace pitwall::cli {

/// A scene, with the name that the user gave it by.
struct NamedScene {
  /// Prints the file's warnings. Throws `Failure`.
  static NamedScene load(const std::string& name, Console& console,
                         std::uint32_t physics_version = current_physics_version);
  /// The same, but a car stands for a scene in which it runs flat out on asphalt for 20 s.
  static NamedScene load_scene_or_car(const std::string& name, Console& console);

  /// Throws `Failure`.
  [[nodiscard]] Lab build(Simd simd) const;

  std::string name;
  SceneSpec spec;
};

}  // namespace pitwall::cli
