#pragma once

#include <vector>

#include "sim/dynamics/islands.hpp"
#include "sim/dynamics/mechanism.hpp"

namespace pitwall {

/// Everything physical in a world.
struct Stage {
  Scenery scenery;
  std::vector<Assembly> assemblies;
  std::vector<Mechanism> mechanisms;
  std::vector<AssemblyPair> joined;
  std::vector<AssemblyPair> exempt;  ///< Sorted. They never touch.

  std::vector<Impact> impacts;  ///< Of the last frame, by owner and then by time.
  /// For each assembly, during a frame. A mechanism acts only while all its bodies are active.
  std::vector<Mechanism*> mechanism_of;

  /// Sets a drive's target or velocity, which is state. `joint` counts as in `group_joints`.
  void command(std::size_t joint, std::size_t axis, double target);
  /// The mechanism whose first member this is, if any.
  [[nodiscard]] Mechanism* mechanism_led_by(int assembly) const {
    Mechanism* mechanism = mechanism_of[assembly];
    return mechanism != nullptr && mechanism->members()[0] == assembly ? mechanism : nullptr;
  }
  /// Call once it is built, so that a step need not allocate.
  void make_room();
  void begin_frame();
  void gather_impacts();
};

}  // namespace pitwall
