#include <array>
#include <span>

#include "client/drawing/drawing.hpp"
#include "pitwall/c/common.h"

// Spelt out here, because the ABI keeps its words and their order whatever the simulation does.
namespace pitwall::abi {
namespace {

constexpr std::array skill_words{"boost",       "brake",        "jump",      "slam",
                                 "swerve_left", "swerve_right", "stabilize", "weapon"};
constexpr std::array action_words{"press", "release", "quit"};
constexpr std::array effect_words{
    "acted",      "no_such_skill", "battery_empty", "part_broken",  "race_not_started",
    "not_racing", "not_ready",     "in_the_air",    "already_held", "not_held"};
constexpr std::array event_words{"lap",  "finish",   "quit",      "hit",   "broke", "disabled",
                                 "fell", "upturned", "wrong_way", "stuck", "out",   "off_course"};
constexpr std::array status_words{"running", "finished", "disabled", "quit", "out"};
constexpr std::array piece_words{"road", "wall",  "scenery", "obstacle", "dart", "chassis", "body",
                                 "tire", "motor", "battery", "roller",   "chip", "weapon"};
constexpr std::array certainty_words{"confirmed", "predicted", "foreseen", "withdrawn"};
constexpr std::array phase_words{"greeting", "lobby",   "loading", "racing",
                                 "ended",    "refused", "failed"};
constexpr std::array verdict_words{"pending",    "holds",    "mismatch",
                                   "incomplete", "unusable", "untrusted"};
constexpr std::array driver_words{"player", "bot", "random", "novice", "amateur"};
constexpr std::array connection_words{"connected", "reconnecting", "paused"};

/// In the order of `PitwallNames`.
constexpr std::array<std::span<const char* const>, PITWALL_NAMES_CONNECTION + 1> word_lists{
    skill_words,    action_words,    effect_words, event_words,   status_words, piece_words,
    material_words, certainty_words, phase_words,  verdict_words, driver_words, connection_words};

}  // namespace
}  // namespace pitwall::abi

uint32_t pitwall_abi_version() { return PITWALL_ABI_VERSION; }

const char* pitwall_name(int32_t names, int32_t value) {
  using pitwall::abi::word_lists;
  if (names < 0 || names >= std::ssize(word_lists)) return "";
  return value < 0 || value >= std::ssize(word_lists[names]) ? "" : word_lists[names][value];
}
