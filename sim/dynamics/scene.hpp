#pragma once

#include <vector>

#include "sim/dynamics/islands.hpp"
#include "sim/dynamics/mechanism.hpp"
#include "sim/dynamics/timed_body.hpp"
#include "sim/dynamics/zone_field.hpp"

namespace pitwall {

/// Everything physical in a world.
struct Scene {
  StaticGeometry statics;
  ZoneField zones;
  Timetable timetable;
  std::vector<Articulation> articulations;
  std::vector<Mechanism> mechanisms;
  std::vector<ArticulationPair> joined;
  std::vector<ArticulationPair> exempt;  ///< Sorted. They never touch.

  std::vector<Impact> impacts;  ///< Of the last frame, by owner and then by time.
  /// For each articulation, during a frame. A mechanism acts only while all its bodies are active.
  std::vector<Mechanism*> mechanism_of;

  /// Sets a drive's target or velocity, which is state. `joint` counts as in `group_joints`.
  void command(std::size_t joint, std::size_t axis, double target);
  /// The mechanism whose first member this is, if any.
  [[nodiscard]] Mechanism* mechanism_led_by(int articulation) const {
    Mechanism* mechanism = mechanism_of[articulation];
    return mechanism != nullptr && mechanism->members()[0] == articulation ? mechanism : nullptr;
  }
  /// Call once it is built, so that a step need not allocate.
  void make_room();
  void begin_frame(Vec3 gravity);
  void gather_impacts();
};

}  // namespace pitwall
