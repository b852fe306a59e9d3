#pragma once

#include "protocol/message.hpp"

// The two messages of a race, with every field in use.
namespace pitwall::samples {

inline Inputs full_inputs() {
  return {
      {{4, 100, Action::release, Skill::weapon}}, 101, 3, 99, {{89, 42}}, Ping{UINT32_MAX, 2, 300}};
}

inline Frames full_frames() {
  return {10,
          2,
          {{11, 9, {3, Action::quit}, 200}},
          {{11, 42}},
          {{10, 1, true}},
          5,
          Pong{1, 2, 3, 12, 0}};
}

}  // namespace pitwall::samples
